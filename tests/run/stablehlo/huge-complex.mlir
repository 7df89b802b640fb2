// The sizes of these numbers overflow, though their logarithms and roots do not.
// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

!complex = tensor<3xcomplex<f32>>

func.func @main() -> (!complex, !complex) {
  %z = stablehlo.constant dense<[(3.0e38, 3.0e38), (-3.0e38, 2.0e38), (0x7F800000, 1.0)]> : !complex
  %log = stablehlo.log %z : !complex
  %root = stablehlo.cbrt %z : !complex
  return %log, %root : !complex, !complex
}
