// A constant start that no index holds is clamped before it is narrowed.
// flags: --index-bits 32
// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

func.func private @update(%part: tensor<?xi32>) -> tensor<4xi32> attributes {no_inline} {
  %whole = stablehlo.iota dim = 0 : tensor<4xi32>
  %far = stablehlo.constant dense<4294967297> : tensor<i64>
  %0 = stablehlo.dynamic_update_slice %whole, %part, %far : (tensor<4xi32>, tensor<?xi32>, tensor<i64>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

func.func @main() -> tensor<4xi32> {
  %seven = stablehlo.constant dense<7> : tensor<1xi32>
  %part = tensor.cast %seven : tensor<1xi32> to tensor<?xi32>
  %0 = call @update(%part) : (tensor<?xi32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}
