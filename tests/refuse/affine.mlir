func.func @f(%i: index) {
  %0 = affine.apply affine_map<(i) -> (i, i)>(%i) // error: a map with one result
  return
}
// -----
func.func @f(%i: index) {
  %0 = affine.apply affine_map<(i)[n] -> (i + n)>(%i, %i) // error: 1 dimension and 1 symbol
  return
}
// -----
func.func @f(%i: index) {
  %0 = affine.apply affine_map<(i, j) -> (i * j)>(%i, %i) // error: not affine
  return
}
// -----
func.func @f() {
  %0 = affine.min affine_map<() -> ()>() // error: a map with a result
  return
}
// -----
func.func @f() {
  affine.for %i = 0 to 4 {
    %0 = affine.apply affine_map<()[n] -> (n)>()[%i] // error: a symbol that can change
  }
  return
}
// -----
func.func @f() {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to %i { // error: a symbol that can change
    }
  }
  return
}
// -----
func.func @f() {
  affine.for %i = 0 to affine_map<() -> (1, 2)>() { // error: needs `min` in front
  }
  return
}
// -----
func.func @f() {
  affine.for %i = 0 to 4 step 0 { // error: a positive step
  }
  return
}
// -----
func.func @f(%a: f32, %b: i32) {
  %0 = affine.for %i = 0 to 4 iter_args(%x = %a) -> f32 {
    affine.yield %b : i32 // error: needs `f32`
  }
  return
}
// -----
func.func @f(%i: index) {
  %0 = affine.if affine_set<(i) : (i >= 0)>(%i) -> index { // error: needs an `else`
    affine.yield %i : index
  }
  return
}
// -----
func.func @f(%m: memref<4xf32>, %n: index) {
  scf.for %i = %n to %n step %n {
    %0 = affine.load %m[%i] : memref<4xf32> // error: not affine
  }
  return
}
// -----
func.func @f(%m: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    %0 = affine.load %m[symbol(%i)] : memref<4xf32> // error: a symbol that can change
  }
  return
}
// -----
func.func @f(%m: memref<4xf32>, %a: f32) {
  affine.store %a, %m[0, 0] : memref<4xf32> // error: needs 1 subscript
  return
}
// -----
func.func @f(%m: memref<4xf32>) {
  %0 = affine.vector_load %m[0] : memref<4xf32>, vector<4xi32> // error: a vector of `f32`
  return
}
// -----
func.func @f(%m: memref<4xf32, strided<[2]>>, %v: vector<2xf32>) {
  affine.vector_store %v, %m[0] : memref<4xf32, strided<[2]>>, vector<2xf32> // error: unsupported
  return
}
// -----
func.func @f(%m: memref<4xf32>) {
  affine.prefetch %m[0], read, locality<4>, data : memref<4xf32> // error: a locality from 0 to 3
  return
}
// -----
func.func @f() {
  affine.parallel (%i, %j) = (0) to (4, 4) { // error: two bounds and a step
  }
  return
}
// -----
func.func @f(%a: i32) {
  %0 = affine.parallel (%i) = (0) to (4) reduce ("addf") -> i32 { // error: does not suit `i32`
    affine.yield %a : i32
  }
  return
}
// -----
func.func @f(%i: index) {
  %0:3 = affine.delinearize_index %i into (4) : index, index, index // error: a size for each index
  return
}
// -----
func.func @f(%i: index) {
  %0:2 = affine.delinearize_index %i into (0) : index, index // error: positive sizes
  return
}
// -----
func.func @f(%i: index) {
  %0 = affine.linearize_index [%i] by (2, 3) : index // error: a size for each index
  return
}
// -----
func.func @f() {
  affine.yield // error: belongs directly in
}
// -----
func.func @f(%i: index) -> index {
  %0 = affine.apply affine_map<(d0) -> (d0 ceildiv 0)>(%i) // error: divides by zero
  return %0 : index
}
// -----
func.func @f(%i: index, %a: memref<4xf32>) -> f32 {
  %0 = affine.load %a[%i mod 0] : memref<4xf32> // error: divides by zero
  return %0 : f32
}
