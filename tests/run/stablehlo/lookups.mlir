// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

func.func @main() -> (tensor<2x2xi32>, tensor<3x2xi32>, tensor<3x4xi32>, tensor<3x4xi32>, tensor<3x4xi32>) {
  %table = stablehlo.constant dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]> : tensor<3x4xi32>
  %starts = stablehlo.constant dense<[[1, -5], [9, 2]]> : tensor<2x2xi64>
  %clamped = "stablehlo.gather"(%table, %starts) <{
      dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [0], start_index_map = [1, 0],
        index_vector_dim = 1>,
      slice_sizes = array<i64: 1, 2>}> : (tensor<3x4xi32>, tensor<2x2xi64>) -> tensor<2x2xi32>
  %columns = stablehlo.constant dense<[[3, 0], [1, 1], [250, 2]]> : tensor<3x2xui8>
  %batched = "stablehlo.gather"(%table, %columns) <{
      dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0],
        start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 2>,
      slice_sizes = array<i64: 1, 1>}> : (tensor<3x4xi32>, tensor<3x2xui8>) -> tensor<3x2xi32>

  // One cell is hit twice, and one update falls outside.
  %added = "stablehlo.scatter"(%table, %columns, %batched) <{
      scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [1], input_batching_dims = [0],
        scatter_indices_batching_dims = [0], scatter_dims_to_operand_dims = [1], index_vector_dim = 2>}> ({
    ^bb0(%old: tensor<i32>, %update: tensor<i32>):
      %sum = stablehlo.add %old, %update : tensor<i32>
      stablehlo.return %sum : tensor<i32>
    }) : (tensor<3x4xi32>, tensor<3x2xui8>, tensor<3x2xi32>) -> tensor<3x4xi32>

  // Only the first cell of this window lies inside.
  %corner = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %set:2 = "stablehlo.scatter"(%table, %table, %corner, %clamped, %clamped) <{
      scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 1],
        scatter_dims_to_operand_dims = [0, 1]>}> ({
    ^bb0(%old: tensor<i32>, %other: tensor<i32>, %update: tensor<i32>, %same: tensor<i32>):
      %negated = stablehlo.negate %other : tensor<i32>
      stablehlo.return %update, %negated : tensor<i32>, tensor<i32>
    }) : (tensor<3x4xi32>, tensor<3x4xi32>, tensor<2xi32>, tensor<2x2xi32>, tensor<2x2xi32>)
    -> (tensor<3x4xi32>, tensor<3x4xi32>)
  return %clamped, %batched, %added, %set#0, %set#1
    : tensor<2x2xi32>, tensor<3x2xi32>, tensor<3x4xi32>, tensor<3x4xi32>, tensor<3x4xi32>
}
