// upstream: cannot, because it does not bufferize indirect calls
func.func @same(%t: tensor<2xi32>) -> tensor<2xi32> {
  return %t : tensor<2xi32>
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %yes = arith.constant true
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  %same = func.constant @same : (tensor<2xi32>) -> tensor<2xi32>
  %none = ub.poison : (tensor<2xi32>) -> tensor<2xi32>
  %chosen = arith.select %yes, %same, %none : (tensor<2xi32>) -> tensor<2xi32>
  %u = func.call_indirect %chosen(%t) : (tensor<2xi32>) -> tensor<2xi32>
  %last = tensor.extract %u[%c1] : tensor<2xi32>
  vector.print %last : i32
  return
}
