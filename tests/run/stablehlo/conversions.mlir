// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

func.func @main() -> (tensor<5xi32>, tensor<5xui8>, tensor<5xi1>, tensor<5xf16>, tensor<5xi64>, tensor<5xbf16>,
    tensor<5xcomplex<f32>>, tensor<5xf32>, tensor<2xui32>, tensor<2x4xui8>, tensor<i64>) {
  %x = stablehlo.constant dense<[-1.0e20, -1.75, 0x7FC00000, 200.5, 3.0e9]> : tensor<5xf32>
  %saturated = stablehlo.convert %x : (tensor<5xf32>) -> tensor<5xi32>
  %bytes = stablehlo.convert %x : (tensor<5xf32>) -> tensor<5xui8>
  %truths = stablehlo.convert %bytes : (tensor<5xui8>) -> tensor<5xi1>
  %counted = stablehlo.convert %truths : (tensor<5xi1>) -> tensor<5xf16>
  %widened = stablehlo.convert %bytes : (tensor<5xui8>) -> tensor<5xi64>
  %brain = stablehlo.convert %counted : (tensor<5xf16>) -> tensor<5xbf16>
  %complex = stablehlo.convert %bytes : (tensor<5xui8>) -> tensor<5xcomplex<f32>>
  %coarse = stablehlo.reduce_precision %x, format = e5m2 : tensor<5xf32>

  %words = stablehlo.constant dense<[1.0, -2.0]> : tensor<2xf32>
  %bits = stablehlo.bitcast_convert %words : (tensor<2xf32>) -> tensor<2xui32>
  %pieces = stablehlo.bitcast_convert %words : (tensor<2xf32>) -> tensor<2x4xui8>
  %joined = stablehlo.bitcast_convert %words : (tensor<2xf32>) -> tensor<i64>
  return %saturated, %bytes, %truths, %counted, %widened, %brain, %complex, %coarse, %bits, %pieces, %joined
    : tensor<5xi32>, tensor<5xui8>, tensor<5xi1>, tensor<5xf16>, tensor<5xi64>, tensor<5xbf16>, tensor<5xcomplex<f32>>,
      tensor<5xf32>, tensor<2xui32>, tensor<2x4xui8>, tensor<i64>
}
