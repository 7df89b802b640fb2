// A kernel that has a sparse type, but no op of that dialect.

#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>

func.func @main(%a: tensor<2x3xf32, #csr>, %x: tensor<3xf32>) -> tensor<2xf32> {
  %zeros = arith.constant dense<0.0> : tensor<2xf32>
  %y = linalg.matvec ins(%a, %x : tensor<2x3xf32, #csr>, tensor<3xf32>) outs(%zeros : tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
