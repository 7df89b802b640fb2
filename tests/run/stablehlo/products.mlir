// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

func.func @main() -> (tensor<2x2xi32>, tensor<2x2xi32>, tensor<bf16>, tensor<2x2x2xf32>, tensor<1x2x6xf32>,
    tensor<1x1x2xf32>) {
  %a = stablehlo.constant dense<[[[1, 2], [3, 200]], [[5, 6], [7, 8]]]> : tensor<2x2x2xui8>
  %b = stablehlo.constant dense<[[1, -1], [2, 3]]> : tensor<2x2xi8>
  %batched = stablehlo.dot_general %a, %b, batching_dims = [1] x [0], contracting_dims = [2] x [1],
    precision = [DEFAULT, HIGHEST] : (tensor<2x2x2xui8>, tensor<2x2xi8>) -> tensor<2x2xi32>
  %square = stablehlo.dot %batched, %batched : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>

  // The sum would stop growing at 256 if it were kept in `bf16`.
  %ones = stablehlo.constant dense<1.0> : tensor<512xbf16>
  %count = "stablehlo.dot_general"(%ones, %ones) {
      dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>
    } : (tensor<512xbf16>, tensor<512xbf16>) -> tensor<bf16>

  %cells = stablehlo.iota dim = 0 : tensor<16xf32>
  %image = stablehlo.reshape %cells : (tensor<16xf32>) -> tensor<2x4x2xf32>
  %kernel = stablehlo.constant dense<[[[1.0, -1.0]], [[2.0, 0.5]], [[3.0, 4.0]]]> : tensor<3x1x2xf32>
  %depthwise = stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, f, 0],
    window = {stride = [2], pad = [[2, 1]], rhs_dilate = [2]}
    {batch_group_count = 1 : i64, feature_group_count = 2 : i64}
    : (tensor<2x4x2xf32>, tensor<3x1x2xf32>) -> tensor<2x2x2xf32>
  %transposed = stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, f]x[0, o, i]->[f, b, 0],
    window = {pad = [[-1, 2]], lhs_dilate = [2], reverse = [true]}
    {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
    : (tensor<2x4x2xf32>, tensor<3x1x2xf32>) -> tensor<1x2x6xf32>
  %by_batch = "stablehlo.convolution"(%image, %image) {
      dimension_numbers = #stablehlo.conv<[b, f, 0]x[o, i, 0]->[b, 0, f]>,
      batch_group_count = 2 : i64, feature_group_count = 1 : i64
    } : (tensor<2x4x2xf32>, tensor<2x4x2xf32>) -> tensor<1x1x2xf32>
  return %batched, %square, %count, %depthwise, %transposed, %by_batch
    : tensor<2x2xi32>, tensor<2x2xi32>, tensor<bf16>, tensor<2x2x2xf32>, tensor<1x2x6xf32>, tensor<1x1x2xf32>
}
