func.func @f() {
  %m = memref.alloc() : memref<?xf32> // error: needs 1 dynamic size, found 0
  return
}
// -----
func.func @f() {
  %m = memref.alloca() : memref<2xf32, strided<[?]>> // error: needs 1 symbol, found 0
  return
}
// -----
func.func @f() {
  %m = memref.alloc() : memref<*xf32> // error: needs a ranked memref
  return
}
// -----
func.func @f() {
  %m = memref.alloc() {alignment = 24} : memref<2xf32> // error: a power of two
  return
}
// -----
func.func @f() {
  %m = memref.alloc() {alignment = 1099511627776} : memref<2xf32> // error: unsupported: an alignment over
  return
}
// -----
func.func @f() {
  %m = memref.alloca() : memref<4294967296x4294967296xf32> // error: unsupported: a buffer of over
  return
}
// -----
func.func @f() {
  %m = memref.alloc() : memref<4xf32, strided<[4611686018427387904]>> // error: unsupported: a buffer of over
  return
}
// -----
func.func @f(%m: memref<2xf32>) {
  %n = memref.realloc %m : memref<2xf32> to memref<?xf32> // error: needs 1 dynamic size
  return
}
// -----
func.func @f(%m: memref<2xf32>) {
  %n = memref.realloc %m : memref<2xf32> to memref<4xf32, 1> // error: one memory space
  return
}
// -----
func.func @f(%x: f32) {
  memref.dealloc %x : f32 // error: needs a memref
  return
}
// -----
func.func @f(%x: f32) {
  %y = memref.alloca_scope -> (i32) { memref.alloca_scope.return %x : f32 } // error: needs `i32` as yielded value 0
  return
}
