// A panel is as deep as the sums, which may be far larger than a thin operand. Past a limit, the source's loops run.
// check: 268435456
// check: if
// check: aligned to 64

func.func @product(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}
