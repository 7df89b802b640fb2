func.func @f(%a: f32) {
  %0 = complex.exp %a : f32 // error: a complex number of floats
  return
}
// -----
func.func @f(%a: complex<i32>) {
  %0 = complex.add %a, %a : complex<i32> // error: a complex number of floats
  return
}
// -----
func.func @f(%a: complex<f32>, %b: complex<f64>) {
  %0 = "complex.eq"(%a, %b) : (complex<f32>, complex<f64>) -> i1 // error: needs `complex<f32>`
  return
}
// -----
func.func @f(%a: complex<f32>) {
  %0 = "complex.abs"(%a) : (complex<f32>) -> f64 // error: needs `f32`
  return
}
// -----
func.func @f(%a: f32) {
  %0 = "complex.create"(%a, %a) : (f32, f32) -> complex<f64> // error: needs `f64` as operand 0
  return
}
// -----
func.func @f() {
  %0 = complex.constant [1.0, 2.0] : complex<f32> // error: two numbers of type `f32`
  return
}
// -----
func.func @f() {
  %0 = complex.constant [1.0] : complex<f64> // error: two numbers of type `f64`
  return
}
// -----
func.func @f(%a: complex<f32>) {
  %0 = complex.bitcast %a : complex<f32> to i32 // error: of its width
  return
}
// -----
func.func @f(%a: i64) {
  %0 = complex.bitcast %a : i64 to f64 // error: takes a complex number
  return
}
// -----
func.func @f(%a: complex<f32>, %n: index) {
  %0 = complex.powi %a, %n : complex<f32>, index // error: a signless integer as its exponent
  return
}
