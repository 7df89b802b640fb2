func.func @f(%m: memref<4x6xf32>, %i: index) {
  %x = memref.load %m[%i] : memref<4x6xf32> // error: needs 2 indices, found 1
  return
}
// -----
func.func @f(%m: memref<*xf32>) {
  %x = memref.load %m[] : memref<*xf32> // error: expected a ranked memref
  return
}
// -----
func.func @f(%m: memref<f32>, %x: f64) {
  "memref.store"(%x, %m) : (f64, memref<f32>) -> () // error: needs `f32`, found `f64`
  return
}
// -----
func.func @f(%m: memref<f32>) {
  memref.prefetch %m[], write, locality<4>, data : memref<f32> // error: a locality from 0 to 3
  return
}
// -----
func.func @f(%m: memref<f32>, %i: index) {
  %n = memref.dim %m, %i : memref<f32> // error: a memref with a dimension
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %n: memref<4x5xf32>) {
  memref.copy %m, %n : memref<4x6xf32> to memref<4x5xf32> // error: needs one shape
  return
}
// -----
func.func @f(%m: memref<f32>, %x: f32) {
  %y = memref.atomic_rmw ori %x, %m[] : (f32, memref<f32>) -> f32 // error: cannot apply `ori` to `f32`
  return
}
// -----
func.func @f(%m: memref<i128>, %x: i128) {
  %y = memref.atomic_rmw addi %x, %m[] : (i128, memref<i128>) -> i128 // error: unsupported: an atomic update of `i128`
  return
}
// -----
func.func @f(%m: memref<f32>) {
  %y = memref.generic_atomic_rmw %m[] : memref<f32> {
  ^bb0(%old: f32):
    memref.store %old, %m[] : memref<f32> // error: has side effects
    memref.atomic_yield %old : f32
  }
  return
}
