func.func @f(%a: i32) {
  %0 = math.exp %a : i32 // error: needs floats
  return
}
// -----
func.func @f(%a: f32) {
  %0 = math.ctpop %a : f32 // error: needs signless integers
  return
}
// -----
func.func @f(%a: f32) {
  %0 = "math.fma"(%a, %a) : (f32, f32) -> f32 // error: needs 3 operands
  return
}
// -----
func.func @f(%a: f32) {
  %0 = math.clampf %a, %a, %a : f32 // error: expected `to`
  return
}
// -----
func.func @f(%a: vector<2xf32>) {
  %0 = "math.isnan"(%a) : (vector<2xf32>) -> i1 // error: needs `vector<2xi1>`
  return
}
// -----
func.func @f(%a: f32) {
  %0:2 = "math.sincos"(%a) : (f32) -> (f32, f64) // error: needs `f32` as result 1
  return
}
// -----
func.func @f(%a: f32) {
  %0 = math.fpowi %a, %a : f32, f32 // error: integers as exponents
  return
}
// -----
func.func @f(%a: vector<2xf32>, %n: i32) {
  %0 = math.fpowi %a, %n : vector<2xf32>, i32 // error: needs `vector<2xi32>`
  return
}
