func.func @show(%row: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %lanes = vector.transfer_read %row[%c0], %pad : tensor<4xi32>, vector<4xi32>
  vector.print %lanes : vector<4xi32>
  return
}

func.func @show_memref(%row: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %lanes = vector.load %row[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %lanes : vector<4xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %seven = arith.constant 7 : i32
  %a = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>

  %room = bufferization.alloc_tensor(%c4) : tensor<?xi32>
  %sevens = linalg.fill ins(%seven : i32) outs(%room : tensor<?xi32>) -> tensor<?xi32>
  %fixed = tensor.cast %sevens : tensor<?xi32> to tensor<4xi32>
  call @show(%fixed) : (tensor<4xi32>) -> ()
  bufferization.dealloc_tensor %sevens : tensor<?xi32>

  // A store to the memref of a tensor does not change the tensor.
  %copy = bufferization.alloc_tensor() copy(%a) : tensor<4xi32>
  %lent = bufferization.to_buffer %copy : tensor<4xi32> to memref<4xi32>
  memref.store %seven, %lent[%c0] : memref<4xi32>
  call @show_memref(%lent) : (memref<4xi32>) -> ()
  call @show(%copy) : (tensor<4xi32>) -> ()

  %output = memref.alloc() : memref<4xi32>
  %squares = arith.muli %a, %a : tensor<4xi32>
  bufferization.materialize_in_destination %squares in writable %output : (tensor<4xi32>, memref<4xi32>) -> ()
  %saved = bufferization.clone %output : memref<4xi32> to memref<4xi32>

  // These two write the memref itself.
  %tensor = bufferization.to_tensor %output restrict writable : memref<4xi32> to tensor<4xi32>
  %reset = bufferization.materialize_in_destination %a in %tensor : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %marked = tensor.insert %seven into %reset[%c1] : tensor<4xi32>
  call @show(%marked) : (tensor<4xi32>) -> ()
  call @show_memref(%output) : (memref<4xi32>) -> ()
  call @show_memref(%saved) : (memref<4xi32>) -> ()

  %half = tensor.extract_slice %a[1] [2] [2] : tensor<4xi32> to tensor<2xi32>
  %view = bufferization.to_buffer %half read_only : tensor<2xi32> to memref<2xi32, strided<[?], offset: ?>>
  %four = memref.load %view[%c1] : memref<2xi32, strided<[?], offset: ?>>
  vector.print %four : i32
  memref.dealloc %output : memref<4xi32>
  memref.dealloc %saved : memref<4xi32>
  return
}
