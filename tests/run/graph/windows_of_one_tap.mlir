// A window need not reach the end of its tensor. Where a user fixes its tap, the loop is still shorter than the tensor.
#windows = affine_map<(i, tap) -> (i + tap)>
#both = affine_map<(i, tap) -> (i, tap)>
#first_tap = affine_map<(i) -> (i, 0)>
#same = affine_map<(i) -> (i)>

func.func @first_taps(%x: tensor<?xi32>) -> tensor<3xi32> attributes {no_inline} {
  %blank = tensor.empty() : tensor<3x2xi32>
  %windows = linalg.generic {indexing_maps = [#windows, #both], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<?xi32>) outs(%blank : tensor<3x2xi32>) {
  ^bb0(%cell: i32, %old: i32):
    linalg.yield %cell : i32
  } -> tensor<3x2xi32>
  %zero = arith.constant 0 : i32
  %zeros = tensor.splat %zero : tensor<3xi32>
  %firsts = linalg.generic {indexing_maps = [#first_tap, #same], iterator_types = ["parallel"]}
      ins(%windows : tensor<3x2xi32>) outs(%zeros : tensor<3xi32>) {
  ^bb0(%cell: i32, %old: i32):
    linalg.yield %cell : i32
  } -> tensor<3xi32>
  return %firsts : tensor<3xi32>
}

func.func @only_taps(%x: tensor<6xi32>) -> tensor<3xi32> {
  %blank = tensor.empty() : tensor<3x1xi32>
  %windows = linalg.generic {indexing_maps = [#windows, #both], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<6xi32>) outs(%blank : tensor<3x1xi32>) {
  ^bb0(%cell: i32, %old: i32):
    linalg.yield %cell : i32
  } -> tensor<3x1xi32>
  %only = tensor.collapse_shape %windows [[0, 1]] : tensor<3x1xi32> into tensor<3xi32>
  return %only : tensor<3xi32>
}

func.func @print(%cells: tensor<3xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %vector = vector.transfer_read %cells[%c0], %zero : tensor<3xi32>, vector<3xi32>
  vector.print %vector : vector<3xi32>
  return
}

func.func @main() {
  %x = arith.constant dense<[1, 2, 3, 4, 5, 6]> : tensor<6xi32>
  %any = tensor.cast %x : tensor<6xi32> to tensor<?xi32>
  %firsts = call @first_taps(%any) : (tensor<?xi32>) -> tensor<3xi32>
  call @print(%firsts) : (tensor<3xi32>) -> ()
  %only = call @only_taps(%x) : (tensor<6xi32>) -> tensor<3xi32>
  call @print(%only) : (tensor<3xi32>) -> ()
  return
}
