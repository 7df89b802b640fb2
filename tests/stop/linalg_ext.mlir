func.func @main() {
  %zeros = arith.constant dense<0> : tensor<3xi32>
  %updates = arith.constant dense<1> : tensor<1x2xi32>
  %starts = arith.constant dense<2> : tensor<1x1xi32>
  %0 = tm_tensor.scatter {dimension_map = array<i64: 0>} unique_indices(true) // stop: out of bounds
      ins(%updates, %starts : tensor<1x2xi32>, tensor<1x1xi32>) outs(%zeros : tensor<3xi32>) {
  ^bb0(%update: i32, %old: i32):
    tm_tensor.yield %update : i32
  } -> tensor<3xi32>
  return
}
