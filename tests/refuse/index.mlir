func.func @f(%a: i64) {
  %0 = "index.add"(%a, %a) : (i64, i64) -> index // error: needs `index`
  return
}
// -----
func.func @f(%a: i8) {
  %0 = index.casts %a : i8 to i64 // error: an index to an integer or back
  return
}
// -----
func.func @f(%a: index) {
  %0 = index.castu %a : index to index // error: an index to an integer or back
  return
}
// -----
func.func @f(%a: index) {
  %0 = index.cmp less(%a, %a) // error: expected one of eq, ne
  return
}
// -----
func.func @f() {
  %0 = "index.constant"() <{value = 1 : i32}> : () -> index // error: a constant of type `index`
  return
}
// -----
func.func @f() {
  %0 = index.bool.constant 2 // error: a constant of type `i1`
  return
}
// -----
func.func @f() {
  %0 = "index.sizeof"() : () -> i32 // error: needs `index`
  return
}
