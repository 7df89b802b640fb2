func.func @f(%a: vector<2xi32>) {
  vector.fma %a, %a, %a : vector<2xi32> // error: needs floats
  return
}
// -----
func.func @f(%a: vector<2xf32>) {
  vector.reduction <xor>, %a : vector<2xf32> into f32 // error: cannot combine `f32` with `xor`
  return
}
// -----
func.func @f(%a: vector<2xf32>) {
  vector.reduction <sum>, %a : vector<2xf32> into f32 // error: no kind `sum`
  return
}
// -----
func.func @f(%a: vector<2x2xf32>) {
  vector.reduction <add>, %a : vector<2x2xf32> into f32 // error: at most one dimension
  return
}
// -----
func.func @f(%a: vector<2x3xf32>, %b: vector<2xf32>) {
  vector.multi_reduction <add>, %a, %b [0] : vector<2x3xf32> to vector<2xf32> // error: needs `vector<3xf32>`
  return
}
// -----
func.func @f(%a: vector<2x3xf32>, %b: vector<2xf32>) {
  vector.scan <add>, %a, %b {inclusive = true, reduction_dim = 2} : vector<2x3xf32>, vector<2xf32> // error: no dimension 2
  return
}
// -----
func.func @f(%a: vector<2x3xf32>, %b: vector<2xf32>) {
  vector.scan <add>, %a, %b {inclusive = true, reduction_dim = 0} : vector<2x3xf32>, vector<2xf32> // error: needs `vector<3xf32>`
  return
}
// -----
func.func @f(%a: vector<2x2xf32>) {
  vector.outerproduct %a, %a : vector<2x2xf32>, vector<2x2xf32> // error: a 1-D vector of `f32`
  return
}
// -----
func.func @f(%a: vector<256xf32>) {
  vector.outerproduct %a, %a : vector<256xf32>, vector<256xf32> // error: over 16384 elements
  return
}
// -----
func.func @f(%a: vector<2x3xf32>, %b: vector<2xf32>) {
  vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %a, %b, %b : vector<2x3xf32>, vector<2xf32> into vector<2xf32> // error: the sizes 3 and 2
  return
}
// -----
func.func @f(%a: vector<2x3xf32>, %b: vector<3xf32>) {
  vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %a, %b, %b : vector<2x3xf32>, vector<3xf32> into vector<3xf32> // error: needs `vector<2xf32>`
  return
}
// -----
func.func @f(%a: vector<2xf32>) {
  vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} %a, %a, %a : vector<2xf32>, vector<2xf32> into vector<2xf32> // error: needs a reduction
  return
}
// -----
func.func @f(%a: vector<2xf32>, %b: f32) {
  vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i + 1)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %a, %a, %b : vector<2xf32>, vector<2xf32> into f32 // error: indexing map 1
  return
}
// -----
func.func @f(%a: vector<4xf32>) {
  vector.matrix_multiply %a, %a {lhs_rows = 2, lhs_columns = 3, rhs_columns = 2} : (vector<4xf32>, vector<4xf32>) -> vector<4xf32> // error: 2 times 3 elements
  return
}
// -----
func.func @f(%a: vector<4xf32>) {
  vector.flat_transpose %a {rows = 1, columns = 3} : vector<4xf32> -> vector<4xf32> // error: 1 times 3 elements
  return
}
