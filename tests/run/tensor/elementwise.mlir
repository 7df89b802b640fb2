func.func @show(%row: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %lanes = vector.transfer_read %row[%c0], %pad : tensor<4xi32>, vector<4xi32>
  vector.print %lanes : vector<4xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %a = arith.constant dense<[1, -2, 3, -4]> : tensor<4xi32>
  %squares = arith.muli %a, %a : tensor<4xi32>
  %sums = arith.addi %squares, %a : tensor<4xi32>
  call @show(%sums) : (tensor<4xi32>) -> ()
  call @show(%squares) : (tensor<4xi32>) -> ()

  %open = tensor.cast %squares : tensor<4xi32> to tensor<?xi32>
  %floats = arith.sitofp %open : tensor<?xi32> to tensor<?xf32>
  %roots = math.sqrt %floats : tensor<?xf32>
  %whole = arith.fptosi %roots : tensor<?xf32> to tensor<?xi32>
  %sizes = tensor.cast %whole : tensor<?xi32> to tensor<4xi32>
  %is_same = arith.cmpi eq, %sizes, %a : tensor<4xi32>
  %mixed = arith.select %is_same, %sums, %sizes : tensor<4xi1>, tensor<4xi32>
  %chosen = arith.select %true, %mixed, %a : tensor<4xi32>
  call @show(%chosen) : (tensor<4xi32>) -> ()

  %low, %high = arith.mului_extended %a, %squares : tensor<4xi32>
  call @show(%low) : (tensor<4xi32>) -> ()
  call @show(%high) : (tensor<4xi32>) -> ()

  %pair = arith.constant dense<[70, 80]> : vector<2xi32>
  %first = vector.constant_mask [1] : vector<2xi1>
  %written = vector.transfer_write %pair, %low[%c1] : vector<2xi32>, tensor<4xi32>
  %masked = vector.mask %first {
    vector.transfer_write %pair, %written[%c0] : vector<2xi32>, tensor<4xi32>
  } : vector<2xi1> -> tensor<4xi32>
  call @show(%masked) : (tensor<4xi32>) -> ()
  call @show(%low) : (tensor<4xi32>) -> ()
  return
}
