// Each is computed in `f64` and printed as `f32`, so that the last bits do not show.
// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

!pair = tensor<2xf64>
!complex = tensor<2xcomplex<f64>>

func.func @main() -> (tensor<10xf32>, tensor<10xf32>, tensor<10xf32>, tensor<10xf32>, tensor<10xf32>, tensor<6xf32>,
    tensor<6xf32>, tensor<10xcomplex<f32>>, tensor<10xcomplex<f32>>, tensor<3xf32>, tensor<3xi1>, tensor<3xi1>,
    tensor<3xi1>) {
  %x = stablehlo.constant dense<[0.25, 0.875]> : !pair
  %x2 = stablehlo.constant dense<[-2.0, 3.0]> : !pair
  %sqrt = stablehlo.sqrt %x : !pair
  %rsqrt = stablehlo.rsqrt %x : !pair
  %cbrt = stablehlo.cbrt %x : !pair
  %exponential = stablehlo.exponential %x : !pair
  %exponential_minus_one = stablehlo.exponential_minus_one %x : !pair
  %real0 = stablehlo.concatenate %sqrt, %rsqrt, %cbrt, %exponential, %exponential_minus_one, dim = 0
    : (!pair, !pair, !pair, !pair, !pair) -> tensor<10xf64>
  %real0_rounded = stablehlo.convert %real0 : (tensor<10xf64>) -> tensor<10xf32>

  %log = stablehlo.log %x : !pair
  %log_plus_one = stablehlo.log_plus_one %x : !pair
  %logistic = stablehlo.logistic %x : !pair
  %atan2 = stablehlo.atan2 %x, %x2 : !pair
  %power = stablehlo.power %x, %x2 : !pair
  %real1 = stablehlo.concatenate %log, %log_plus_one, %logistic, %atan2, %power, dim = 0
    : (!pair, !pair, !pair, !pair, !pair) -> tensor<10xf64>
  %real1_rounded = stablehlo.convert %real1 : (tensor<10xf64>) -> tensor<10xf32>

  %sine = stablehlo.sine %x : !pair
  %cosine = stablehlo.cosine %x : !pair
  %tan = stablehlo.tan %x : !pair
  %tanh = stablehlo.tanh %x : !pair
  %square = chlo.square %x : !pair -> !pair
  %real2 = stablehlo.concatenate %sine, %cosine, %tan, %tanh, %square, dim = 0
    : (!pair, !pair, !pair, !pair, !pair) -> tensor<10xf64>
  %real2_rounded = stablehlo.convert %real2 : (tensor<10xf64>) -> tensor<10xf32>

  %acos = chlo.acos %x : !pair -> !pair
  %asin = chlo.asin %x : !pair -> !pair
  %atan = chlo.atan %x : !pair -> !pair
  %asinh = chlo.asinh %x : !pair -> !pair
  %atanh = chlo.atanh %x : !pair -> !pair
  %real3 = stablehlo.concatenate %acos, %asin, %atan, %asinh, %atanh, dim = 0
    : (!pair, !pair, !pair, !pair, !pair) -> tensor<10xf64>
  %real3_rounded = stablehlo.convert %real3 : (tensor<10xf64>) -> tensor<10xf32>

  %sinh = chlo.sinh %x : !pair -> !pair
  %cosh = chlo.cosh %x : !pair -> !pair
  %erf = chlo.erf %x : !pair -> !pair
  %erfc = chlo.erfc %x : !pair -> !pair
  %erf_inv = chlo.erf_inv %x : !pair -> !pair
  %real4 = stablehlo.concatenate %sinh, %cosh, %erf, %erfc, %erf_inv, dim = 0
    : (!pair, !pair, !pair, !pair, !pair) -> tensor<10xf64>
  %real4_rounded = stablehlo.convert %real4 : (tensor<10xf64>) -> tensor<10xf32>

  %y = stablehlo.constant dense<[-2.5, 31.5]> : !pair
  %lgamma = chlo.lgamma %y : !pair -> !pair
  %digamma = chlo.digamma %y : !pair -> !pair
  %bessel_i1e = chlo.bessel_i1e %y : !pair -> !pair
  %special = stablehlo.concatenate %lgamma, %digamma, %bessel_i1e, dim = 0
    : (!pair, !pair, !pair) -> tensor<6xf64>
  %special_rounded = stablehlo.convert %special : (tensor<6xf64>) -> tensor<6xf32>

  %n = stablehlo.constant dense<[2.0, 3.0]> : !pair
  %n2 = stablehlo.constant dense<[0.5, 12.0]> : !pair
  %zeta = chlo.zeta %n, %n2 : !pair, !pair -> !pair
  %polygamma = chlo.polygamma %n, %n2 : !pair, !pair -> !pair
  %acosh = chlo.acosh %n : !pair -> !pair
  %sums = stablehlo.concatenate %zeta, %polygamma, %acosh, dim = 0
    : (!pair, !pair, !pair) -> tensor<6xf64>
  %sums_rounded = stablehlo.convert %sums : (tensor<6xf64>) -> tensor<6xf32>

  %z = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.25)]> : !complex
  %z_acos = chlo.acos %z : !complex -> !complex
  %z_asin = chlo.asin %z : !complex -> !complex
  %z_atan = chlo.atan %z : !complex -> !complex
  %z_acosh = chlo.acosh %z : !complex -> !complex
  %z_asinh = chlo.asinh %z : !complex -> !complex
  %complex0 = stablehlo.concatenate %z_acos, %z_asin, %z_atan, %z_acosh, %z_asinh, dim = 0
    : (!complex, !complex, !complex, !complex, !complex) -> tensor<10xcomplex<f64>>
  %complex0_rounded = stablehlo.convert %complex0 : (tensor<10xcomplex<f64>>) -> tensor<10xcomplex<f32>>

  %z_atanh = chlo.atanh %z : !complex -> !complex
  %z_sinh = chlo.sinh %z : !complex -> !complex
  %z_cosh = chlo.cosh %z : !complex -> !complex
  %z_tan = chlo.tan %z : !complex -> !complex
  %z_logistic = stablehlo.logistic %z : !complex
  %complex1 = stablehlo.concatenate %z_atanh, %z_sinh, %z_cosh, %z_tan, %z_logistic, dim = 0
    : (!complex, !complex, !complex, !complex, !complex) -> tensor<10xcomplex<f64>>
  %complex1_rounded = stablehlo.convert %complex1 : (tensor<10xcomplex<f64>>) -> tensor<10xcomplex<f32>>

  %edge = stablehlo.constant dense<[0xFF800000, 1.0, 0x7F800000]> : tensor<3xf32>
  %two = "chlo.constant_like"(%edge) {value = 2.0 : f32} : (tensor<3xf32>) -> tensor<3xf32>
  %next = chlo.next_after %edge, %two : tensor<3xf32>, tensor<3xf32> -> tensor<3xf32>
  %infinite = chlo.is_inf %edge : tensor<3xf32> -> tensor<3xi1>
  %highest = chlo.is_pos_inf %edge : tensor<3xf32> -> tensor<3xi1>
  %lowest = chlo.is_neg_inf %edge : tensor<3xf32> -> tensor<3xi1>
  return %real0_rounded, %real1_rounded, %real2_rounded, %real3_rounded, %real4_rounded, %special_rounded,
    %sums_rounded, %complex0_rounded, %complex1_rounded, %next, %infinite, %highest, %lowest
    : tensor<10xf32>, tensor<10xf32>, tensor<10xf32>, tensor<10xf32>, tensor<10xf32>, tensor<6xf32>, tensor<6xf32>,
      tensor<10xcomplex<f32>>, tensor<10xcomplex<f32>>, tensor<3xf32>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>
}
