// An empty part may start where the whole ends.
// upstream: cannot, because it lowers these to subviews that it refuses
func.func @joined(%x: tensor<2xi32>, %none: tensor<0xi32>, %any: tensor<?xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %twice = arith.addi %x, %x : tensor<2xi32>
  %squares = arith.muli %x, %x : tensor<2xi32>
  %a = tensor.concat dim(0) %twice, %none : (tensor<2xi32>, tensor<0xi32>) -> tensor<2xi32>
  %b = tensor.concat dim(0) %squares, %any : (tensor<2xi32>, tensor<?xi32>) -> tensor<2xi32>
  return %a, %b : tensor<2xi32>, tensor<2xi32>
}

func.func @padded(%none: tensor<0xi32>) -> tensor<2xi32> {
  %seven = arith.constant 7 : i32
  %twice = arith.addi %none, %none : tensor<0xi32>
  %padded = tensor.pad %twice low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %seven : i32
  } : tensor<0xi32> to tensor<2xi32>
  return %padded : tensor<2xi32>
}

func.func @print(%cells: tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %vector = vector.transfer_read %cells[%c0], %zero : tensor<2xi32>, vector<2xi32>
  vector.print %vector : vector<2xi32>
  return
}

func.func @main() {
  %x = arith.constant dense<[3, 5]> : tensor<2xi32>
  %none = tensor.empty() : tensor<0xi32>
  %any = tensor.cast %none : tensor<0xi32> to tensor<?xi32>
  %a, %b = call @joined(%x, %none, %any) : (tensor<2xi32>, tensor<0xi32>, tensor<?xi32>) -> (tensor<2xi32>, tensor<2xi32>)
  %c = call @padded(%none) : (tensor<0xi32>) -> tensor<2xi32>
  call @print(%a) : (tensor<2xi32>) -> ()
  call @print(%b) : (tensor<2xi32>) -> ()
  call @print(%c) : (tensor<2xi32>) -> ()
  return
}
