func.func @f() // error: needs a body, or else `private`
// -----
func.func private @f()
func.func private @f() // error: defined twice
// -----
func.func @f() -> i32 {
  return // error: needs 1 operand
}
// -----
func.func @f() {
  call @missing() : () -> () // error: `@missing`, which is not defined
  return
}
// -----
func.func @f(%a: i32, %b: f32) {
  call @f(%a, %a) : (i32, i32) -> () // error: needs `f32` as argument 1
  return
}
// -----
func.func @f(%a: i32) {
  "func.call_indirect"(%a) : (i32) -> () // error: needs a function
  return
}
// -----
func.func @f() {
  %0 = func.constant @f : () -> i32 // error: needs `() -> ()`
  return
}
// -----
func.func @f() {
  func.func private @inner() // error: belongs directly in a module
  return
}
// -----
func.func @f(%a: i32) {
  %0 = builtin.unrealized_conversion_cast %a : i32 to f64 // error: held differently
  return
}
