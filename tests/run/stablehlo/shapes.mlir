// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

func.func @main() -> (tensor<4x3xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<3x2xi32>, tensor<2x2x1xi32>,
    tensor<2x3xi32>, tensor<2x4xi32>, tensor<2x2xi32>, tensor<3x4xi32>, tensor<i32>) {
  %flat = stablehlo.iota dim = 0 : tensor<12xi32>
  %grid = stablehlo.reshape %flat : (tensor<12xi32>) -> tensor<3x4xi32>
  %turned = stablehlo.transpose %grid, dims = [1, 0] : (tensor<3x4xi32>) -> tensor<4x3xi32>
  %corners = stablehlo.slice %grid [0:3:2, 1:4:2] : (tensor<3x4xi32>) -> tensor<2x2xi32>
  %mirrored = stablehlo.reverse %corners, dims = [1] : tensor<2x2xi32>
  %column = stablehlo.slice %grid [1:3, 3:4] : (tensor<3x4xi32>) -> tensor<2x1xi32>
  %spread = stablehlo.broadcast_in_dim %column, dims = [1, 0] : (tensor<2x1xi32>) -> tensor<3x2xi32>
  %twice = stablehlo.broadcast %column, sizes = [2] : (tensor<2x1xi32>) -> tensor<2x2x1xi32>
  %nothing = stablehlo.slice %corners [0:2, 2:2] : (tensor<2x2xi32>) -> tensor<2x0xi32>
  %joined = stablehlo.concatenate %corners, %nothing, %column, dim = 1
    : (tensor<2x2xi32>, tensor<2x0xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
  %filler = stablehlo.constant dense<-1> : tensor<i32>
  %padded = stablehlo.pad %grid, %filler, low = [1, -1], high = [-2, -2], interior = [0, 1]
    : (tensor<3x4xi32>, tensor<i32>) -> tensor<2x4xi32>

  // Starts are clamped, by their own signedness.
  %far = stablehlo.constant dense<200> : tensor<ui8>
  %near = stablehlo.constant dense<1> : tensor<ui8>
  %part = stablehlo.dynamic_slice %grid, %far, %near, sizes = [2, 2]
    : (tensor<3x4xi32>, tensor<ui8>, tensor<ui8>) -> tensor<2x2xi32>
  %size = stablehlo.get_dimension_size %grid, dim = 1 : (tensor<3x4xi32>) -> tensor<i32>
  %updated = stablehlo.dynamic_update_slice %grid, %part, %filler, %size
    : (tensor<3x4xi32>, tensor<2x2xi32>, tensor<i32>, tensor<i32>) -> tensor<3x4xi32>
  %whole = stablehlo.dynamic_slice %size, , sizes = [] : (tensor<i32>) -> tensor<i32>
  return %turned, %corners, %mirrored, %spread, %twice, %joined, %padded, %part, %updated, %whole
    : tensor<4x3xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<3x2xi32>, tensor<2x2x1xi32>, tensor<2x3xi32>,
      tensor<2x4xi32>, tensor<2x2xi32>, tensor<3x4xi32>, tensor<i32>
}
