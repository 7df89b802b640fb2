func.func @f(%b: memref<8xf32, strided<[2]>>, %i: index) {
  vector.load %b[%i] : memref<8xf32, strided<[2]>>, vector<2xf32> // error: a stride of 1
  return
}
// -----
func.func @f(%b: memref<8xf32>, %i: index) {
  vector.load %b[%i] : memref<8xf32>, vector<2x2xf32> // error: at least the dimensions
  return
}
// -----
func.func @f(%b: memref<8xf32>, %i: index) {
  vector.load %b[%i] {alignment = 3} : memref<8xf32>, vector<2xf32> // error: a power of two
  return
}
// -----
func.func @f(%b: memref<8xvector<4xf32>>, %i: index, %a: vector<2xf32>) {
  vector.store %a, %b[%i] : memref<8xvector<4xf32>>, vector<2xf32> // error: needs `vector<4xf32>`
  return
}
// -----
func.func @f(%b: memref<8xf32>, %i: index, %m: vector<3xi1>, %a: vector<2xf32>) {
  vector.maskedload %b[%i], %m, %a : memref<8xf32>, vector<3xi1>, vector<2xf32> into vector<2xf32> // error: a mask of type
  return
}
// -----
func.func @f(%b: memref<8xf64>, %i: index, %m: vector<2xi1>, %a: vector<2xf32>) {
  vector.maskedstore %b[%i], %m, %a : memref<8xf64>, vector<2xi1>, vector<2xf32> // error: needs `vector<2xf64>`
  return
}
// -----
func.func @f(%b: memref<8xf32>, %i: index, %m: vector<2xi1>, %a: vector<2xf32>) {
  vector.expandload %b[%i], %m, %a : memref<8xf32>, vector<2xi1>, vector<2xf32> into vector<3xf32> // error: needs `vector<2xf32>`
  return
}
// -----
func.func @f(%b: memref<8x8xf32>, %i: index, %m: vector<2xi1>, %a: vector<2xf32>) {
  vector.compressstore %b[%i], %m, %a : memref<8x8xf32>, vector<2xi1>, vector<2xf32> // error: needs 2 indices
  return
}
// -----
func.func @f(%b: memref<8xf32>, %i: index, %o: vector<3xi32>, %m: vector<2xi1>, %a: vector<2xf32>) {
  vector.gather %b[%i][%o], %m, %a : memref<8xf32>, vector<3xi32>, vector<2xi1>, vector<2xf32> into vector<2xf32> // error: offset for each lane
  return
}
// -----
func.func @f(%b: memref<8xf32>, %i: index, %m: vector<2xi1>, %a: vector<2xf32>) {
  vector.scatter %b[%i][%a], %m, %a : memref<8xf32>, vector<2xf32>, vector<2xi1>, vector<2xf32> // error: offset for each lane
  return
}
// -----
func.func @f(%b: memref<8xf32>, %i: index, %x: f32) {
  vector.transfer_read %b[%i], %x : memref<8xf32>, vector<2x2xf32> // error: to add dimensions
  return
}
// -----
func.func @f(%b: memref<8xf32>, %i: index, %x: f32) {
  vector.transfer_read %b[%i], %x {permutation_map = affine_map<(i) -> (i, i)>} : memref<8xf32>, vector<2x2xf32> // error: distinct dimensions
  return
}
// -----
func.func @f(%b: memref<8xf32>, %i: index, %x: f32) {
  vector.transfer_read %b[%i], %x {in_bounds = [true, true]} : memref<8xf32>, vector<2xf32> // error: needs 1 `in_bounds` flag
  return
}
// -----
func.func @f(%b: memref<8xf32>, %i: index, %x: f32) {
  vector.transfer_read %b[%i], %x : memref<8xf32>, vector<3xi8> // error: a whole number of `f32`
  return
}
// -----
func.func @f(%b: memref<8xf32>, %i: index, %x: f32) {
  vector.transfer_read %b[%i], %x : memref<8xf32>, vector<8xi8> // error: unsupported: a transfer that regroups
  return
}
// -----
func.func @f(%b: memref<8xf32>, %i: index, %a: vector<2xf32>) {
  vector.transfer_write %a, %b[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<2xf32>, memref<8xf32> // error: cannot broadcast
  return
}
// -----
func.func @f(%b: memref<8x8xf32>, %i: index, %a: vector<2xf32>) {
  vector.transfer_write %a, %b[%i] : vector<2xf32>, memref<8x8xf32> // error: needs 2 indices
  return
}
