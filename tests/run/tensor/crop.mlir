// upstream: cannot, because it copies the whole source, outside the result
func.func @show(%t: tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %outside = arith.constant -1 : i32
  %lanes = vector.transfer_read %t[%c0], %outside : tensor<?xi32>, vector<6xi32>
  vector.print %lanes : vector<6xi32>
  return
}

func.func @pad(%low: index, %high: index) {
  %row = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %padded = tensor.pad %row low[%low] high[%high] {
  ^bb0(%i: index):
    %zero = arith.constant 0 : i32
    tensor.yield %zero : i32
  } : tensor<4xi32> to tensor<?xi32>
  call @show(%padded) : (tensor<?xi32>) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %less1 = arith.constant -1 : index
  %less3 = arith.constant -3 : index
  %less5 = arith.constant -5 : index
  call @pad(%c1, %c1) : (index, index) -> ()
  call @pad(%less1, %c1) : (index, index) -> ()
  call @pad(%c1, %less3) : (index, index) -> ()
  call @pad(%less1, %less1) : (index, index) -> ()
  call @pad(%less1, %less3) : (index, index) -> ()
  // Nothing of the source is left.
  call @pad(%less5, %c3) : (index, index) -> ()
  call @pad(%c3, %less5) : (index, index) -> ()

  %nine = arith.constant 9 : i32
  %image = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %moved = tensor.pad %image low[1, -1] high[-1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %nine : i32
  } : tensor<2x3xi32> to tensor<2x3xi32>
  %all = vector.transfer_read %moved[%c0, %c0], %nine : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %all : vector<2x3xi32>
  return
}
