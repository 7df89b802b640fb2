// Results are computed in `f64`, moved away from zero, and printed as `f32`.
// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

func.func @main() -> (tensor<2x4xcomplex<f32>>, tensor<2x7xf32>, tensor<2x4xcomplex<f32>>, tensor<4xcomplex<f32>>,
    tensor<4x1xcomplex<f64>>) {
  %x = stablehlo.constant dense<[[1.0, 4.0, -2.0, 8.0, 0.5, 3.0], [2.0, 0.0, 7.0, 1.0, 1.0, 5.0]]> : tensor<2x6xf64>
  %half = stablehlo.fft %x, type = RFFT, length = [2, 6] : (tensor<2x6xf64>) -> tensor<2x4xcomplex<f64>>
  %shift = stablehlo.constant dense<(0.125, 0.125)> : tensor<2x4xcomplex<f64>>
  %shifted = stablehlo.add %half, %shift : tensor<2x4xcomplex<f64>>
  %spectrum = stablehlo.convert %shifted : (tensor<2x4xcomplex<f64>>) -> tensor<2x4xcomplex<f32>>
  %odd = stablehlo.fft %shifted, type = IRFFT, length = [2, 7] : (tensor<2x4xcomplex<f64>>) -> tensor<2x7xf64>
  %signal = stablehlo.convert %odd : (tensor<2x7xf64>) -> tensor<2x7xf32>
  %inverse = stablehlo.fft %shifted, type = IFFT, length = [4] : (tensor<2x4xcomplex<f64>>) -> tensor<2x4xcomplex<f64>>
  %rows = stablehlo.convert %inverse : (tensor<2x4xcomplex<f64>>) -> tensor<2x4xcomplex<f32>>

  // 17 is a prime with no pass of its own.
  %ramp = stablehlo.iota dim = 0 : tensor<17xcomplex<f64>>
  %prime = stablehlo.fft %ramp, type = FFT, length = [17] : (tensor<17xcomplex<f64>>) -> tensor<17xcomplex<f64>>
  %some = stablehlo.slice %prime [1:17:5] : (tensor<17xcomplex<f64>>) -> tensor<4xcomplex<f64>>
  %samples = stablehlo.convert %some : (tensor<4xcomplex<f64>>) -> tensor<4xcomplex<f32>>

  // The last strip of signals overlaps the one before it.
  %levels = stablehlo.iota dim = 0 : tensor<19x3xf64>
  %many = stablehlo.fft %levels, type = RFFT, length = [3] : (tensor<19x3xf64>) -> tensor<19x2xcomplex<f64>>
  %sums = stablehlo.slice %many [0:19:6, 0:1] : (tensor<19x2xcomplex<f64>>) -> tensor<4x1xcomplex<f64>>
  return %spectrum, %signal, %rows, %samples, %sums
    : tensor<2x4xcomplex<f32>>, tensor<2x7xf32>, tensor<2x4xcomplex<f32>>, tensor<4xcomplex<f32>>,
      tensor<4x1xcomplex<f64>>
}
