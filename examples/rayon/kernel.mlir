!matrix = tensor<512x512xf32>

func.func @square(%matrix: !matrix) -> !matrix {
  %zeros = arith.constant dense<0.0> : !matrix
  %product = linalg.matmul ins(%matrix, %matrix : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  return %product : !matrix
}
