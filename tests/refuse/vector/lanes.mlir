func.func @f(%a: vector<2xf32>) {
  vector.shuffle %a, %a [4] : vector<2xf32>, vector<2xf32> // error: positions below 4
  return
}
// -----
func.func @f(%a: vector<2x2xf32>, %b: vector<2x3xf32>) {
  vector.shuffle %a, %b [0] : vector<2x2xf32>, vector<2x3xf32> // error: only in their first dimension
  return
}
// -----
func.func @f(%a: vector<2xf32>) {
  vector.interleave %a, %a : vector<2xf32> -> vector<3xf32> // error: needs `vector<4xf32>`
  return
}
// -----
func.func @f(%a: vector<3xf32>) {
  vector.deinterleave %a : vector<3xf32> -> vector<1xf32> // error: an even size
  return
}
// -----
func.func @f(%a: f32) {
  vector.from_elements %a, %a : vector<3xf32> // error: needs 3 operands
  return
}
// -----
func.func @f(%a: vector<2xf32>) {
  "vector.to_elements"(%a) : (vector<2xf32>) -> f32 // error: needs 2 results
  return
}
// -----
func.func @f() {
  vector.step : vector<4xi32> // error: vector of indices
  return
}
// -----
func.func @f(%a: vector<2xf32>) {
  vector.extract %a[2] : f32 from vector<2xf32> // error: position below 2
  return
}
// -----
func.func @f(%a: vector<2xf32>) {
  vector.extract %a[0, 0] : f32 from vector<2xf32> // error: more positions than dimensions
  return
}
// -----
func.func @f(%a: vector<2xf32>) {
  vector.extract %a[0] : vector<f32> from vector<2xf32> // error: needs `f32`
  return
}
// -----
func.func @f(%a: vector<2x3xf32>, %b: f32) {
  vector.insert %b, %a[0] : f32 into vector<2x3xf32> // error: needs `vector<3xf32>`
  return
}
// -----
func.func @f(%a: vector<4xf32>, %b: f32) {
  vector.insert %b, %a[-2] : f32 into vector<4xf32> // error: position below 4
  return
}
// -----
func.func @f(%a: vector<4xf32>) {
  vector.extract_strided_slice %a {offsets = [2], sizes = [3], strides = [1]} : vector<4xf32> to vector<3xf32> // error: cannot fit 3 from 2 on
  return
}
// -----
func.func @f(%a: vector<4xf32>) {
  vector.extract_strided_slice %a {offsets = [0], sizes = [2], strides = [2]} : vector<4xf32> to vector<2xf32> // error: strides of 1
  return
}
// -----
func.func @f(%a: vector<2xf32>, %b: vector<2x4xf32>) {
  vector.insert_strided_slice %a, %b {offsets = [0], strides = [1]} : vector<2xf32> into vector<2x4xf32> // error: needs 2 offsets
  return
}
// -----
func.func @f(%a: vector<2xf32>, %b: vector<2x4xf32>) {
  vector.insert_strided_slice %a, %b {offsets = [2, 0], strides = [1]} : vector<2xf32> into vector<2x4xf32> // error: into dimension 0
  return
}
