func.func @f(%a: i32) {
  %0 = "ub.poison"(%a) : (i32) -> i32 // error: needs 0 operands
  return
}
// -----
func.func @f() {
  ub.unreachable // error: must be the last op
  return
}
