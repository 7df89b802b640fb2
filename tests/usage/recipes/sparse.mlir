// Products of CSR matrices: one that is assembled from its arrays, and one that is converted from a dense matrix.

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!sparse = tensor<3x3xf32, #csr>

func.func @main() -> (tensor<3xf32>, tensor<3x3xf32>) {
  %positions = arith.constant dense<[0, 2, 3, 4]> : tensor<4xindex>
  %columns = arith.constant dense<[0, 2, 2, 0]> : tensor<4xindex>
  %values = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %a = sparse_tensor.assemble (%positions, %columns), %values : (tensor<4xindex>, tensor<4xindex>), tensor<4xf32> to !sparse
  %dense = arith.constant dense<[[0.0, 5.0, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0, 6.0]]> : tensor<3x3xf32>
  %b = sparse_tensor.convert %dense : tensor<3x3xf32> to !sparse

  %x = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
  %zeros = arith.constant dense<0.0> : tensor<3xf32>
  %y = linalg.matvec ins(%a, %x : !sparse, tensor<3xf32>) outs(%zeros : tensor<3xf32>) -> tensor<3xf32>

  %empty = tensor.empty() : !sparse
  %product = linalg.matmul ins(%a, %b : !sparse, !sparse) outs(%empty : !sparse) -> !sparse
  %c = sparse_tensor.convert %product : !sparse to tensor<3x3xf32>
  return %y, %c : tensor<3xf32>, tensor<3x3xf32>
}
