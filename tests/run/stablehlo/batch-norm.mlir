// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

!batch = tensor<2x2xf32>
!features = tensor<2xf32>

func.func @main() -> (!batch, !features, !features, !batch, !batch, !features, !features) {
  %x = stablehlo.constant dense<[[1.0, 4.0], [3.0, 2.0]]> : !batch
  %scale = stablehlo.constant dense<[2.0, -4.0]> : !features
  %offset = stablehlo.constant dense<[0.5, 1.0]> : !features
  %trained:3 = "stablehlo.batch_norm_training"(%x, %scale, %offset) {epsilon = 3.0 : f32, feature_index = 1 : i64}
    : (!batch, !features, !features) -> (!batch, !features, !features)
  %inferred = "stablehlo.batch_norm_inference"(%x, %scale, %offset, %trained#1, %trained#2)
    {epsilon = 0.0 : f32, feature_index = 0 : i64} : (!batch, !features, !features, !features, !features) -> !batch
  %grad:3 = "stablehlo.batch_norm_grad"(%x, %scale, %trained#1, %trained#2, %inferred)
    {epsilon = 3.0 : f32, feature_index = 1 : i64}
    : (!batch, !features, !features, !features, !batch) -> (!batch, !features, !features)
  return %trained#0, %trained#1, %trained#2, %inferred, %grad#0, %grad#1, %grad#2
    : !batch, !features, !features, !batch, !batch, !features, !features
}
