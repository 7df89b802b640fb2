func.func @main() {
  %false = stablehlo.constant dense<false> : tensor<i1>
  %size = stablehlo.constant dense<-3> : tensor<i32>
  stablehlo.custom_call @shape_assertion(%false, %size) // stop: 100% of -3 rows {1}
    {error_message = "100% of {0} rows {1}"} : (tensor<i1>, tensor<i32>) -> ()
  return
}
