// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

!row = tensor<5xf8E4M3FNUZ>

func.func @main() -> (!row, !row, !row, tensor<5xi1>, tensor<5xi8>, tensor<6xf4E2M1FN>, tensor<3xui8>, tensor<3xf8E8M0FNU>,
    tensor<3xf8E5M2>, tensor<3xf8E5M2>, tensor<f32>) {
  %x = stablehlo.constant dense<[3.5, 0x80, -0.0009765625, 0.0, -240.0]> : !row
  %zeros = stablehlo.constant dense<0.0> : !row
  %sorted = "stablehlo.sort"(%x) ({
  ^bb0(%a: tensor<f8E4M3FNUZ>, %b: tensor<f8E4M3FNUZ>):
    %less = stablehlo.compare LT, %a, %b, TOTALORDER : (tensor<f8E4M3FNUZ>, tensor<f8E4M3FNUZ>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) {dimension = 0} : (!row) -> !row
  %negated = stablehlo.negate %x : !row
  %nearer = chlo.next_after %x, %zeros : !row, !row -> !row
  %finite = stablehlo.is_finite %x : (!row) -> tensor<5xi1>
  %whole = stablehlo.convert %x : (!row) -> tensor<5xi8>

  %counted = stablehlo.iota dim = 0 : tensor<6xf4E2M1FN>
  %pairs = stablehlo.reshape %counted : (tensor<6xf4E2M1FN>) -> tensor<3x2xf4E2M1FN>
  %bytes = stablehlo.bitcast_convert %pairs : (tensor<3x2xf4E2M1FN>) -> tensor<3xui8>
  %scales = stablehlo.constant dense<[0x00, 1.0, 8.0]> : tensor<3xf8E8M0FNU>
  %signs = stablehlo.sign %scales : tensor<3xf8E8M0FNU>

  %y = stablehlo.constant dense<[0x01, 1.75, 448.0]> : tensor<3xf8E5M2>
  %same = stablehlo.reduce_precision %y, format = e5m2 : tensor<3xf8E5M2>
  %coarse = stablehlo.reduce_precision %y, format = e4m1 : tensor<3xf8E5M2>
  %sum = stablehlo.dot_general %y, %scales, contracting_dims = [0] x [0] : (tensor<3xf8E5M2>, tensor<3xf8E8M0FNU>) -> tensor<f32>
  return %sorted, %negated, %nearer, %finite, %whole, %counted, %bytes, %signs, %same, %coarse, %sum
    : !row, !row, !row, tensor<5xi1>, tensor<5xi8>, tensor<6xf4E2M1FN>, tensor<3xui8>, tensor<3xf8E8M0FNU>,
      tensor<3xf8E5M2>, tensor<3xf8E5M2>, tensor<f32>
}
