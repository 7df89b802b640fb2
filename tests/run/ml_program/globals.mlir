ml_program.global private mutable @global_seed(dense<5> : tensor<i64>) : tensor<i64>

func.func @advance() -> tensor<i64> {
  %seed = ml_program.global_load @global_seed : tensor<i64>
  %next = arith.muli %seed, %seed : tensor<i64>
  ml_program.global_store @global_seed = %next : tensor<i64>
  %last = ml_program.global_load @global_seed : tensor<i64>
  return %last : tensor<i64>
}

func.func @main() {
  affine.for %i = 0 to 3 {
    %seed = func.call @advance() : () -> tensor<i64>
    %number = tensor.extract %seed[] : tensor<i64>
    vector.print %number : i64
  }
  return
}
