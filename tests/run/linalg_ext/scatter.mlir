// upstream: cannot, because it lacks these dialects.

!grid = tensor<3x4xi32>

func.func @main() {
  %grid = arith.constant dense<100> : !grid

  // The update comes first, an index may repeat, and a negative one counts from the end.
  %rows = arith.constant dense<[[[1, 2, 3, 4]], [[10, 20, 30, 40]], [[5, 5, 5, 5]]]> : tensor<3x1x4xi32>
  %which = arith.constant dense<[[0], [0], [-1]]> : tensor<3x1xi64>
  %0 = tm_tensor.scatter {dimension_map = array<i64: 0>} unique_indices(false) ins(%rows, %which : tensor<3x1x4xi32>, tensor<3x1xi64>) outs(%grid : !grid) {
  ^bb0(%update: i32, %old: i32):
    %new = arith.subi %old, %update : i32
    tm_tensor.yield %new : i32
  } -> !grid
  func.call @show(%0) : (!grid) -> ()

  // Windows, from corners whose column is given first.
  %windows = arith.constant dense<[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]> : tensor<2x2x2xi32>
  %open = tensor.cast %windows : tensor<2x2x2xi32> to tensor<?x?x2xi32>
  %corners = arith.constant dense<[[2, 0], [1, 1]]> : tensor<2x2xi32>
  %1 = tm_tensor.scatter <dimension_map = [1, 0]> unique_indices(false) ins(%open, %corners : tensor<?x?x2xi32>, tensor<2x2xi32>) outs(%grid : !grid) {
  ^bb0(%update: i32, %old: i32):
    tm_tensor.yield %update : i32
  } -> !grid
  func.call @show(%1) : (!grid) -> ()

  // A batch of rank 2, in which indices outside the init are dropped.
  %cells = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %points = arith.constant dense<[[[0, 3], [3, 0]], [[1, -1], [2, 1]]]> : tensor<2x2x2xi32>
  %2 = iree_linalg_ext.scatter dimension_map = [0, 1] unique_indices(true) ins(%cells, %points : tensor<2x2xi32>, tensor<2x2x2xi32>) outs(%grid : !grid) {
  ^bb0(%update: i32, %old: i32):
    iree_linalg_ext.yield %update : i32
  } -> !grid
  func.call @show(%2) : (!grid) -> ()

  // Indices with no dimension for their depth, and a mask.
  %lines = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi32>
  %numbers = arith.constant dense<[0, 1]> : tensor<2xi8>
  %mask = arith.constant dense<[false, true]> : tensor<2xi1>
  %3 = "iree_linalg_ext.scatter"(%lines, %numbers, %mask, %grid) <{dimension_map = array<i64: 0>, unique_indices = true}> ({
  ^bb0(%update: i32, %old: i32):
    %new = arith.addi %old, %update : i32
    "iree_linalg_ext.yield"(%new) : (i32) -> ()
  }) : (tensor<2x4xi32>, tensor<2xi8>, tensor<2xi1>, !grid) -> !grid
  func.call @show(%3) : (!grid) -> ()

  // As the first releases of both dialects wrote it.
  %pairs = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %starts = arith.constant dense<[[0, 2], [2, 1]]> : tensor<2x2xi32>
  %4 = iree_linalg_ext.scatter unique_indices(true) ins(%pairs, %starts : tensor<2x2xi32>, tensor<2x2xi32>) outs(%grid : !grid) {
  ^bb0(%update: i32, %old: i32):
    iree_linalg_ext.yield %update : i32
  } -> !grid
  func.call @show(%4) : (!grid) -> ()
  return
}

func.func @show(%grid: !grid) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %0 = vector.transfer_read %grid[%c0, %c0], %pad : !grid, vector<3x4xi32>
  vector.print %0 : vector<3x4xi32>
  return
}
