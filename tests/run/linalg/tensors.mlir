func.func @show(%matrix: tensor<2x2xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %lanes = vector.transfer_read %matrix[%c0, %c0], %pad : tensor<2x2xf32>, vector<2x2xf32>
  vector.print %lanes : vector<2x2xf32>
  return
}

func.func @main() {
  %one = arith.constant 1.0 : f32
  %a = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %ones = linalg.fill ins(%one : f32) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %product = linalg.matmul ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%ones : tensor<2x2xf32>) -> tensor<2x2xf32>
  call @show(%product) : (tensor<2x2xf32>) -> ()

  // Each of these has an input as its init.
  %square = linalg.matmul ins(%product, %ones : tensor<2x2xf32>, tensor<2x2xf32>) outs(%product : tensor<2x2xf32>) -> tensor<2x2xf32>
  %turned = linalg.transpose ins(%square : tensor<2x2xf32>) outs(%square : tensor<2x2xf32>) permutation = [1, 0]
  %less = linalg.sub ins(%turned, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%turned : tensor<2x2xf32>) -> tensor<2x2xf32>
  call @show(%less) : (tensor<2x2xf32>) -> ()

  %both:2 = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : tensor<2x2xf32>) outs(%empty, %empty : tensor<2x2xf32>, tensor<2x2xf32>) {
  ^bb0(%in: f32, %first: f32, %second: f32):
    %negated = arith.negf %in : f32
    linalg.yield %in, %negated : f32, f32
  } -> (tensor<2x2xf32>, tensor<2x2xf32>)
  call @show(%both#0) : (tensor<2x2xf32>) -> ()
  call @show(%both#1) : (tensor<2x2xf32>) -> ()

  %row = arith.constant dense<[10.0, 20.0]> : tensor<2xf32>
  %sums = linalg.reduce { arith.addf } ins(%a : tensor<2x2xf32>) outs(%row : tensor<2xf32>) dimensions = [0]
  %wide = linalg.broadcast ins(%sums : tensor<2xf32>) outs(%empty : tensor<2x2xf32>) dimensions = [1]
  call @show(%wide) : (tensor<2x2xf32>) -> ()
  return
}
