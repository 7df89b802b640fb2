func.func @f(%a: memref<4xf32>, %b: memref<4xf32, 1>, %t: memref<1xi32>, %i: index) {
  memref.dma_start %a[%i], %b[%i], %i, %t[%i], %i : memref<4xf32>, memref<4xf32, 1>, memref<1xi32> // error: or neither
  return
}
// -----
func.func @f(%a: memref<4xf32>, %b: memref<4xf32, 1>, %t: memref<1xi32>, %i: index) {
  memref.dma_start %a[%i], %b[%i], %i, %t[%i] : memref<4xf32>, memref<4xf32, 1> // error: a source, a destination and a tag
  return
}
// -----
func.func @f(%a: memref<4xf32>, %b: memref<4xf32, 1>, %t: memref<1xi32>, %i: index) {
  memref.dma_start %a[], %b[%i], %i, %t[%i] : memref<4xf32>, memref<4xf32, 1>, memref<1xi32> // error: needs `index`
  return
}
// -----
func.func @f(%a: memref<4xf32>, %b: memref<4xf32, 1>, %t: memref<1xi32>, %i: index) {
  memref.dma_start %a[%i], %t[%i], %i, %t[%i] : memref<4xf32>, memref<1xi32>, memref<1xi32> // error: one element type
  return
}
// -----
func.func @f(%a: memref<4xf32>, %b: memref<4xf32, 1>, %t: memref<1xi32>, %i: index) {
  memref.dma_start %a[%i], %a[%i], %i, %t[%i], %i, %i : memref<4xf32>, memref<4xf32>, memref<1xi32> // error: unsupported: a DMA with a stride
  return
}
// -----
func.func @f(%a: memref<4xf32>, %b: memref<4xf32, 1>, %t: memref<1xi32>, %i: index) {
  memref.dma_wait %t[], %i : memref<1xi32> // error: needs 1 count
  return
}
// -----
func.func @f(%a: memref<4xf32>, %b: memref<4xf32, 1>, %t: memref<1xi32>, %i: index) {
  affine.dma_start %a[0, 0], %b[0], %t[0], %i : memref<4xf32>, memref<4xf32, 1>, memref<1xi32> // error: needs 1 subscript
  return
}
// -----
func.func @f(%a: memref<4xf32>, %b: memref<4xf32, 1>, %t: memref<1xi32>, %i: index) {
  affine.dma_start %a[0], %b[0], %t[0], %i, %i : memref<4xf32>, memref<4xf32, 1>, memref<1xi32> // error: or neither
  return
}
// -----
func.func @f(%a: memref<4xf32>, %b: memref<4xf32, 1>, %t: memref<1xi32>, %i: index) {
  affine.dma_wait %t[], %i : memref<1xi32> // error: needs 1 subscript
  return
}
