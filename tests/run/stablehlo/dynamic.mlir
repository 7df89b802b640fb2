// The ops that `jax.export` prints for symbolic sizes.
// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

!grid = tensor<?x?xi32>
!pair = tensor<2xi32>

func.func private @add(%a: tensor<i32>, %b: tensor<i32>) -> tensor<i32> {
  %0 = stablehlo.add %a, %b : tensor<i32>
  stablehlo.return %0 : tensor<i32>
}

func.func @main() -> (!grid, !grid, !grid, !grid, !grid, tensor<2x?xi32>, !grid, !grid, !grid, tensor<1x1x?xi32>) {
  %shape = stablehlo.constant dense<[2, 3]> : !pair
  %turned = stablehlo.constant dense<[3, 2]> : !pair
  %zeros = stablehlo.constant dense<0> : !pair
  %ones = stablehlo.constant dense<1> : !pair
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %columns = stablehlo.dynamic_iota %shape, dim = 1 : (!pair) -> !grid
  %rows = stablehlo.get_dimension_size %columns, dim = 0 : (!grid) -> tensor<i32>
  %is_two = stablehlo.compare EQ, %rows, %two : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%is_two, %rows) {error_message = "{0} rows"} : (tensor<i1>, tensor<i32>) -> ()

  %grid = stablehlo.dynamic_reshape %columns, %turned : (!grid, !pair) -> !grid
  %row = stablehlo.real_dynamic_slice %grid, %ones, %turned, %turned : (!grid, !pair, !pair, !pair) -> !grid
  %spread = stablehlo.dynamic_broadcast_in_dim %row, %shape, dims = [0, 1] : (!grid, !pair) -> !grid
  %padded = stablehlo.dynamic_pad %row, %two, %ones, %zeros, %ones : (!grid, tensor<i32>, !pair, !pair, !pair) -> !grid
  %shorter = stablehlo.set_dimension_size %grid, %two, dim = 0 : (!grid, tensor<i32>) -> !grid
  %sizes = stablehlo.constant dense<[1, 2]> : !pair
  %gathered = "stablehlo.dynamic_gather"(%grid, %shape, %sizes) {
      dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0],
        index_vector_dim = 1>
    } : (!grid, !pair, !pair) -> tensor<2x?xi32>

  %lengths = stablehlo.constant dense<[3, 1]> : !pair
  %before = stablehlo.constant dense<[[2, 0], [0, 0]]> : tensor<2x2xi32>
  %running = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%grid, %zero, %lengths, %ones, %ones, %ones, %before)
    {called_computations = [@add]} : (!grid, tensor<i32>, !pair, !pair, !pair, !pair, tensor<2x2xi32>) -> !grid
  %top:2 = stablehlo.custom_call @stablehlo.dynamic_top_k(%columns, %two) : (!grid, tensor<i32>) -> (!grid, !grid)

  %image = stablehlo.constant dense<[[[1, 2, 3]]]> : tensor<1x1x3xi32>
  %edges = stablehlo.constant dense<[[2, 0]]> : tensor<1x2xi32>
  %convolved = "stablehlo.dynamic_conv"(%image, %image, %edges) {
      dimension_numbers = #stablehlo.conv<[b, f, 0]x[o, i, 0]->[b, f, 0]>,
      batch_group_count = 1 : i64, feature_group_count = 1 : i64
    } : (tensor<1x1x3xi32>, tensor<1x1x3xi32>, tensor<1x2xi32>) -> tensor<1x1x?xi32>
  return %grid, %row, %spread, %padded, %shorter, %gathered, %running, %top#0, %top#1, %convolved
    : !grid, !grid, !grid, !grid, !grid, tensor<2x?xi32>, !grid, !grid, !grid, tensor<1x1x?xi32>
}
