// The transforms of Winograd's method have factors that the source has not.
// flags: --fast-math
// check: -5.0
func.func @convolved(%x: tensor<1x16x17x32xf32>) -> tensor<1x14x15x32xf32> {
  %one = arith.constant 1.0 : f32
  %weights = arith.constant dense<2.0> : tensor<3x3x32x32xf32>
  %start = tensor.splat %one : tensor<1x14x15x32xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%x, %weights : tensor<1x16x17x32xf32>, tensor<3x3x32x32xf32>)
      outs(%start : tensor<1x14x15x32xf32>) -> tensor<1x14x15x32xf32>
  return %y : tensor<1x14x15x32xf32>
}

