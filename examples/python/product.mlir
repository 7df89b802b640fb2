// The layout lets it take any NumPy view without a copy.
!matrix = memref<?x?xf32, strided<[?, ?], offset: ?>>

func.func @product(%a: !matrix, %b: !matrix, %c: !matrix) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%c : !matrix)
  linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%c : !matrix)
  return
}
