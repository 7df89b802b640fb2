// upstream: cannot, because it lowers `linalg.pack` and `linalg.unpack` only through a transform schedule.

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1 : i32
  %grid = arith.constant dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]> : tensor<3x4xi32>

  %room = tensor.empty() : tensor<2x3x2xi32>
  %panels = linalg.pack %grid outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %room
    : tensor<3x4xi32> -> tensor<2x3x2xi32>
  %0 = vector.transfer_read %panels[%c0, %c0, %c0], %pad : tensor<2x3x2xi32>, vector<2x3x2xi32>
  vector.print %0 : vector<2x3x2xi32>

  %more = tensor.empty(%c2, %c2) : tensor<?x1x4x?xi32>
  %tiles = linalg.pack %grid padding_value(%pad : i32) inner_dims_pos = [1, 0] inner_tiles = [4, %c2] into %more
    : tensor<3x4xi32> -> tensor<?x1x4x?xi32>
  %1 = vector.transfer_read %tiles[%c0, %c0, %c0, %c0], %pad : tensor<?x1x4x?xi32>, vector<2x1x4x2xi32>
  vector.print %1 : vector<2x1x4x2xi32>

  %empty = tensor.empty() : tensor<3x4xi32>
  %first = linalg.unpack %panels outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %empty
    : tensor<2x3x2xi32> -> tensor<3x4xi32>
  %second = linalg.unpack %tiles inner_dims_pos = [1, 0] inner_tiles = [4, %c2] into %empty
    : tensor<?x1x4x?xi32> -> tensor<3x4xi32>
  %sum = arith.addi %first, %second : tensor<3x4xi32>
  %2 = vector.transfer_read %sum[%c0, %c0], %pad : tensor<3x4xi32>, vector<3x4xi32>
  vector.print %2 : vector<3x4xi32>

  %zeros = arith.constant dense<0.0> : tensor<4xf32>
  %shares = linalg.softmax dimension(0) ins(%zeros : tensor<4xf32>) outs(%zeros : tensor<4xf32>) -> tensor<4xf32>
  %share = tensor.extract %shares[%c2] : tensor<4xf32>
  vector.print %share : f32
  return
}
