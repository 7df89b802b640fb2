// The layout lets it take a view with any strides.
!matrix = memref<?x?xf64, strided<[?, ?], offset: ?>>

func.func @row_sums(%matrix: !matrix) -> memref<?xf64> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f64
  %rows = memref.dim %matrix, %c0 : !matrix
  %sums = memref.alloc(%rows) : memref<?xf64>
  linalg.fill ins(%zero : f64) outs(%sums : memref<?xf64>)
  linalg.reduce { arith.addf } ins(%matrix : !matrix) outs(%sums : memref<?xf64>) dimensions = [1]
  return %sums : memref<?xf64>
}
