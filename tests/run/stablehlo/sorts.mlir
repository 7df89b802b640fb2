// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

func.func @main() -> (tensor<2x5xf32>, tensor<2x5xui8>, tensor<2x4xf32>, tensor<2x4xi32>, tensor<2x5xf32>,
    tensor<4xi32>, tensor<4xi32>) {
  %keys = stablehlo.constant dense<[[3.0, -0.0, 3.0, 0.0, 7.0], [1.0, 1.0, 2.0, 1.0, 0.5]]> : tensor<2x5xf32>
  %positions = stablehlo.iota dim = 1 : tensor<2x5xui8>
  %sorted:2 = "stablehlo.sort"(%keys, %positions) <{dimension = -1 : i64, is_stable = true}> ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<ui8>, %j: tensor<ui8>):
      %precedes = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %precedes : tensor<i1>
    }) : (tensor<2x5xf32>, tensor<2x5xui8>) -> (tensor<2x5xf32>, tensor<2x5xui8>)
  %top:2 = chlo.top_k(%keys, k = 4) : tensor<2x5xf32> -> (tensor<2x4xf32>, tensor<2x4xi32>)
  // Both sides go through one function, so this sorts by keys.
  %by_size = "stablehlo.sort"(%keys) ({
    ^bb0(%a: tensor<f32>, %b: tensor<f32>):
      %two = stablehlo.constant dense<2.0> : tensor<f32>
      %first = stablehlo.remainder %a, %two : tensor<f32>
      %second = stablehlo.remainder %b, %two : tensor<f32>
      %precedes = stablehlo.compare LT, %first, %second, TOTALORDER : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %precedes : tensor<i1>
    }) {is_stable = true} : (tensor<2x5xf32>) -> tensor<2x5xf32>

  // Most blocks of this row hold nothing that is great enough.
  %ramp = stablehlo.iota dim = 0 : tensor<1000xi32>
  %modulus = stablehlo.constant dense<331> : tensor<1000xi32>
  %teeth = stablehlo.remainder %ramp, %modulus : tensor<1000xi32>
  %peaks:2 = chlo.top_k(%teeth, k = 4) : tensor<1000xi32> -> (tensor<4xi32>, tensor<4xi32>)
  return %sorted#0, %sorted#1, %top#0, %top#1, %by_size, %peaks#0, %peaks#1
    : tensor<2x5xf32>, tensor<2x5xui8>, tensor<2x4xf32>, tensor<2x4xi32>, tensor<2x5xf32>, tensor<4xi32>, tensor<4xi32>
}
