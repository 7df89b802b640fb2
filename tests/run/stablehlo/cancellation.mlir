// Arguments at which the plain formulas lose all their digits. Each result is printed as `f32`.
// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

!real = tensor<3xf64>
!complex = tensor<3xcomplex<f64>>

func.func @main() -> (tensor<6xf32>, tensor<12xcomplex<f32>>) {
  %n = stablehlo.constant dense<[2.0, 3.0, 4.0]> : !real
  %q = stablehlo.constant dense<[-30.5, -9.25, -0.125]> : !real
  %zeta = chlo.zeta %n, %q : !real, !real -> !real
  %polygamma = chlo.polygamma %n, %q : !real, !real -> !real
  %sums = stablehlo.concatenate %zeta, %polygamma, dim = 0 : (!real, !real) -> tensor<6xf64>
  %sums_rounded = stablehlo.convert %sums : (tensor<6xf64>) -> tensor<6xf32>

  %z = stablehlo.constant dense<[(-1.0, 1.0e-20), (1.0e-20, 2.0), (0.0, 1000.0)]> : !complex
  %sine = stablehlo.sine %z : !complex
  %cosine = stablehlo.cosine %z : !complex
  %sinh = chlo.sinh %z : !complex -> !complex
  %log = stablehlo.log_plus_one %z : !complex
  %all = stablehlo.concatenate %sine, %cosine, %sinh, %log, dim = 0
    : (!complex, !complex, !complex, !complex) -> tensor<12xcomplex<f64>>
  %all_rounded = stablehlo.convert %all : (tensor<12xcomplex<f64>>) -> tensor<12xcomplex<f32>>
  return %sums_rounded, %all_rounded : tensor<6xf32>, tensor<12xcomplex<f32>>
}
