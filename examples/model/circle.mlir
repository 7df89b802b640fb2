#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
module {
  func.func @main(%arg0: tensor<?x2xf32>) -> tensor<?x1xf32> {
    %c0 = arith.constant 0 : index
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 1.000000e+00 : f32
    %cst_1 = arith.constant dense<2.31990814> : tensor<1xf32>
    %cst_2 = arith.constant dense_resource<torch_tensor_1_16_torch.float32> : tensor<1x16xf32>
    %cst_3 = arith.constant dense_resource<torch_tensor_16_torch.float32> : tensor<16xf32>
    %cst_4 = arith.constant dense_resource<torch_tensor_16_2_torch.float32> : tensor<16x2xf32>
    %0 = tensor.empty() : tensor<2x16xf32>
    %transposed = linalg.transpose ins(%cst_4 : tensor<16x2xf32>) outs(%0 : tensor<2x16xf32>) permutation = [1, 0] 
    %dim = tensor.dim %arg0, %c0 : tensor<?x2xf32>
    %1 = tensor.empty(%dim) : tensor<?x16xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<?x16xf32>) -> tensor<?x16xf32>
    %3 = linalg.matmul ins(%arg0, %transposed : tensor<?x2xf32>, tensor<2x16xf32>) outs(%2 : tensor<?x16xf32>) -> tensor<?x16xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%3, %cst_3 : tensor<?x16xf32>, tensor<16xf32>) outs(%1 : tensor<?x16xf32>) {
    ^bb0(%in: f32, %in_6: f32, %out: f32):
      %12 = arith.addf %in, %in_6 : f32
      linalg.yield %12 : f32
    } -> tensor<?x16xf32>
    %5 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%4 : tensor<?x16xf32>) outs(%1 : tensor<?x16xf32>) {
    ^bb0(%in: f32, %out: f32):
      %12 = arith.cmpf ugt, %in, %cst : f32
      %13 = arith.select %12, %in, %cst : f32
      linalg.yield %13 : f32
    } -> tensor<?x16xf32>
    %6 = tensor.empty() : tensor<16x1xf32>
    %transposed_5 = linalg.transpose ins(%cst_2 : tensor<1x16xf32>) outs(%6 : tensor<16x1xf32>) permutation = [1, 0] 
    %7 = tensor.empty(%dim) : tensor<?x1xf32>
    %8 = linalg.fill ins(%cst : f32) outs(%7 : tensor<?x1xf32>) -> tensor<?x1xf32>
    %9 = linalg.matmul ins(%5, %transposed_5 : tensor<?x16xf32>, tensor<16x1xf32>) outs(%8 : tensor<?x1xf32>) -> tensor<?x1xf32>
    %10 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel"]} ins(%9, %cst_1 : tensor<?x1xf32>, tensor<1xf32>) outs(%7 : tensor<?x1xf32>) {
    ^bb0(%in: f32, %in_6: f32, %out: f32):
      %12 = arith.addf %in, %in_6 : f32
      linalg.yield %12 : f32
    } -> tensor<?x1xf32>
    %11 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%10 : tensor<?x1xf32>) outs(%7 : tensor<?x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %12 = arith.negf %in : f32
      %13 = math.exp %12 : f32
      %14 = arith.addf %13, %cst_0 : f32
      %15 = arith.divf %cst_0, %14 : f32
      linalg.yield %15 : f32
    } -> tensor<?x1xf32>
    return %11 : tensor<?x1xf32>
  }
}

{-#
  dialect_resources: {
    builtin: {
      torch_tensor_1_16_torch.float32: "0x04000000B9E42AC02852DCBF3C4A95BCA71A1B3CE507ABBCEC25D3BEB24AD6BE29E7FEBEE76DD8BF9595EABFA02E66BFC58535C08CAAE73D3A3ECBBF97D2ADBE56F64DBF",
      torch_tensor_16_torch.float32: "0x04000000D02CE2BFB13427C0718F2EBFD9216CBF586A08BF66385DBF526F2FBF11B426BFB87FEEBF1C8FD6BFEFEF6FBF14C619C068CC02BF74DB14C071A223BFBF5DB5BF",
      torch_tensor_16_2_torch.float32: "0x040000003C25483F61112940A0D8F2BF48FF59C0A722A2BDFD3BA4BB2440733CCC44973E22EE6A3D0038893D7AE2D73E9B618FBF990083BFCE501FBE8B5C1EBFB7DD7D3F66294A40E282E8BE2E81C5BFD829D0BF9921B43F0CED4E3FD97E55C0AB87A13F1E6BE9BD353C993DA7D624402CBD18C0FBA58EBE096362BFBB8265BE06631640"
    }
  }
#-}
