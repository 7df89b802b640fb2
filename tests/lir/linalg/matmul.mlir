// A product is three plain loops, which take a size from whichever operand states it.
// flags: -O0
// check: for 0, v
// check: for 0, 8, 1
// check: for 0, 5, 1
// check: fmul
// check: fadd
// check: store
func.func @product(%a: memref<?x?xf32>, %b: memref<5x8xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<5x8xf32>) outs(%c : memref<?x?xf32>)
  return
}
