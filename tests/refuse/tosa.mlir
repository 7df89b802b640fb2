func.func @f(%a: i32, %s: i8) {
  %0 = tosa.apply_scale %a, %a, %s : (i32, i32, i8) -> i32 // error: as its `rounding_mode`
  return
}
// -----
func.func @f(%a: i32) {
  %0 = tosa.apply_scale %a, %a, %a {rounding_mode = SINGLE_ROUND} : (i32, i32, i32) -> i32 // error: `i8` as its shift
  return
}
// -----
func.func @f(%a: f32, %s: i8) {
  %0 = tosa.apply_scale %a, %s, %s {rounding_mode = SINGLE_ROUND} : (f32, i8, i8) -> i32 // error: needs integers
  return
}
// -----
func.func @f(%a: i128, %s: i8) {
  %0 = tosa.apply_scale %a, %s, %s {rounding_mode = SINGLE_ROUND} : (i128, i8, i8) -> i32 // error: unsupported
  return
}
// -----
func.func @f(%a: vector<2xi32>, %s: i8) {
  %0 = tosa.apply_scale %a, %s, %s {rounding_mode = SINGLE_ROUND} : (vector<2xi32>, i8, i8) -> i32 // error: if it takes one
  return
}
// -----
func.func @f(%a: tensor<2xi32>, %s: i8) {
  %0 = tosa.apply_scale %a, %s, %s {rounding_mode = SINGLE_ROUND} : (tensor<2xi32>, i8, i8) -> tensor<3xi32> // error: one shape
  return
}
// -----
func.func @f() {
  %0 = "tosa.const"() <{values = dense<1> : tensor<2xi32>}> : () -> tensor<3xi32> // error: needs `tensor<2xi32>`
  return
}
// -----
func.func @f() {
  %0 = "tosa.const"() <{values = dense<1> : tensor<2xi8>}> : () -> tensor<2x!quant.uniform<i8:f32, 0.5>> // error: unsupported: the type
  return
}
// -----
func.func @f() {
  %0 = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<3> // error: needs `!tosa.shape<2>`
  return
}
// -----
func.func @f() {
  %0 = tosa.const_shape {values = dense<1> : tensor<2xi32>} : () -> !tosa.shape<2> // error: a list of indices
  return
}
