// As torch-mlir leaves `scaled_dot_product_attention`. All scores are equal, so each row is the mean of the values.

!rows = tensor<1x2x2xf32>

func.func @main() -> !rows {
  %zeros = arith.constant dense<0.0> : !rows
  %values = arith.constant dense<[[[1.0, 2.0], [3.0, 6.0]]]> : !rows
  %y = tm_tensor.attention ins(%zeros, %zeros, %values : !rows, !rows, !rows) outs(%zeros : !rows) -> !rows
  return %y : !rows
}
