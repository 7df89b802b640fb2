!tiles = memref<8xf32, affine_map<(i) -> (i floordiv 2, i mod 2)>>
func.func @f(%m: !tiles) {
  %0 = memref.cast %m : !tiles to memref<*xf32> // error: whose layout is not strided
  return
}
// -----
!tiles = memref<8xf32, affine_map<(i) -> (i floordiv 2, i mod 2)>>
func.func @f(%m: memref<*xf32>) {
  %0 = memref.cast %m : memref<*xf32> to !tiles // error: whose layout is not strided
  return
}
// -----
!tiles = memref<8xf32, affine_map<(i) -> (i floordiv 2, i mod 2)>>
func.func @f(%m: !tiles) {
  %0 = affine.vector_load %m[0] : !tiles, vector<2xf32> // error: whose layout is not strided
  return
}
// -----
func.func @f() {
  %m = memref.alloc() : memref<8xf32, affine_map<(i) -> (i mod 0)>> // error: divides by a number that is not positive
  return
}
// -----
func.func @f(%n: index) {
  %m = memref.alloc()[%n, %n] : memref<8xf32, affine_map<(i)[a, b] -> (i mod a, b)>> // error: more symbols than dimensions
  return
}
// -----
func.func @f() {
  %m = memref.alloc() : memref<8xf32, affine_map<(i) -> (i * 100000000, i * 100000000)>> // error: a buffer of over
  return
}
// -----
memref.global @g : memref<8xf32, affine_map<(i)[n] -> (i mod n)>> = uninitialized // error: whose layout has symbols
