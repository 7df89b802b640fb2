func.func @f(%a: vector<2x2xf32>) {
  vector.broadcast %a : vector<2x2xf32> to vector<2xf32> // error: cannot lower the rank
  return
}
// -----
func.func @f(%a: vector<3xf32>) {
  vector.broadcast %a : vector<3xf32> to vector<2x4xf32> // error: stretch those of size 1
  return
}
// -----
func.func @f(%a: i32) {
  vector.broadcast %a : i32 to vector<2xf32> // error: found `i32`
  return
}
// -----
func.func @f(%a: vector<2x3xf32>) {
  vector.shape_cast %a : vector<2x3xf32> to vector<5xf32> // error: needs 6 elements
  return
}
// -----
func.func @f(%a: vector<2xf32>) {
  vector.shape_cast %a : vector<2xf32> to vector<2xi32> // error: needs `vector<2xf32>`
  return
}
// -----
func.func @f(%a: vector<2x3xf32>) {
  vector.transpose %a, [0, 0] : vector<2x3xf32> to vector<2x2xf32> // error: exactly once
  return
}
// -----
func.func @f(%a: vector<2x3xf32>) {
  vector.transpose %a, [1, 0] : vector<2x3xf32> to vector<2x3xf32> // error: needs `vector<3x2xf32>`
  return
}
// -----
func.func @f(%a: vector<2x4xi8>) {
  vector.bitcast %a : vector<2x4xi8> to vector<1x2xi32> // error: only change the last dimension
  return
}
// -----
func.func @f(%a: vector<3xi8>) {
  vector.bitcast %a : vector<3xi8> to vector<1xi32> // error: 32 bits from 24
  return
}
// -----
func.func @f(%a: memref<?xf32>) {
  vector.type_cast %a : memref<?xf32> to memref<vector<4xf32>> // error: static shape
  return
}
// -----
func.func @f(%a: memref<4xf32, strided<[2]>>) {
  vector.type_cast %a : memref<4xf32, strided<[2]>> to memref<vector<4xf32>> // error: row-major
  return
}
// -----
func.func @f(%a: memref<4x2xf32>) {
  vector.type_cast %a : memref<4x2xf32> to memref<vector<8xf32>> // error: only move dimensions
  return
}
