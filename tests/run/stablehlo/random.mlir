// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

func.func @main() -> (tensor<2xui64>, tensor<1x3xui32>, tensor<2xui64>, tensor<5xui8>, tensor<3xui64>, tensor<3xui64>,
    tensor<2xf32>) {
  %state = stablehlo.constant dense<[42, 18446744073709551615]> : tensor<2xui64>
  %threefry:2 = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY
    : (tensor<2xui64>) -> (tensor<2xui64>, tensor<1x3xui32>)
  %default:2 = stablehlo.rng_bit_generator %state, algorithm = DEFAULT
    : (tensor<2xui64>) -> (tensor<2xui64>, tensor<5xui8>)
  %longer = stablehlo.constant dense<[1, 18446744073709551615, 3]> : tensor<3xui64>
  %philox:2 = stablehlo.rng_bit_generator %longer, algorithm = PHILOX
    : (tensor<3xui64>) -> (tensor<3xui64>, tensor<3xui64>)

  // The mean of each distribution, to the nearest integer.
  %low = stablehlo.constant dense<4.0> : tensor<f32>
  %high = stablehlo.constant dense<10.0> : tensor<f32>
  %shape = stablehlo.constant dense<[1, 10000]> : tensor<2xi64>
  %uniform = stablehlo.rng %low, %high, %shape, distribution = UNIFORM
    : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<1x10000xf32>
  %normal = stablehlo.rng %low, %high, %shape, distribution = NORMAL
    : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<1x10000xf32>
  %both = stablehlo.concatenate %uniform, %normal, dim = 0
    : (tensor<1x10000xf32>, tensor<1x10000xf32>) -> tensor<2x10000xf32>
  %weights = stablehlo.constant dense<1.0e-4> : tensor<10000xf32>
  %means = stablehlo.dot %both, %weights : (tensor<2x10000xf32>, tensor<10000xf32>) -> tensor<2xf32>
  %rounded = stablehlo.round_nearest_even %means : tensor<2xf32>
  return %threefry#0, %threefry#1, %default#0, %default#1, %philox#0, %philox#1, %rounded
    : tensor<2xui64>, tensor<1x3xui32>, tensor<2xui64>, tensor<5xui8>, tensor<3xui64>, tensor<3xui64>, tensor<2xf32>
}
