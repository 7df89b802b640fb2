// A tensor that is computed from a buffer is so before that is written or freed, or else never.
#same = affine_map<(i) -> (i)>

// Any op in a body may write.
func.func @written_in_a_body(%memory: memref<4xi32>, %x: tensor<4xi32>) -> tensor<4xi32> attributes {no_inline} {
  %lent = bufferization.to_tensor %memory restrict : memref<4xi32> to tensor<4xi32>
  %twice = arith.addi %lent, %lent : tensor<4xi32>
  %old = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel"]} outs(%x : tensor<4xi32>) {
  ^bb0(%cell: i32):
    %i = linalg.index 0 : index
    %before = memref.atomic_rmw addi %cell, %memory[%i] : (i32, memref<4xi32>) -> i32
    linalg.yield %before : i32
  } -> tensor<4xi32>
  %sum = arith.addi %twice, %old : tensor<4xi32>
  return %sum : tensor<4xi32>
}

// Only the room of `%twice` is needed. A buffer this large goes back to the system when it is freed.
func.func @freed(%memory: memref<?xi32>, %x: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) attributes {no_inline} {
  %lent = bufferization.to_tensor %memory restrict : memref<?xi32> to tensor<?xi32>
  %twice = arith.addi %lent, %lent : tensor<?xi32>
  memref.dealloc %memory : memref<?xi32>
  %a, %b = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      outs(%twice, %x : tensor<?xi32>, tensor<?xi32>) {
  ^bb0(%unread: i32, %cell: i32):
    %square = arith.muli %cell, %cell : i32
    linalg.yield %square, %cell : i32, i32
  } -> (tensor<?xi32>, tensor<?xi32>)
  return %a, %b : tensor<?xi32>, tensor<?xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %x = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %small = memref.alloca() : memref<4xi32>
  linalg.fill ins(%five : i32) outs(%small : memref<4xi32>)
  %sum = call @written_in_a_body(%small, %x) : (memref<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %cells = vector.transfer_read %sum[%c0], %five : tensor<4xi32>, vector<4xi32>
  vector.print %cells : vector<4xi32>

  %count = arith.constant 1000000 : index
  %large = memref.alloc(%count) : memref<?xi32>
  linalg.fill ins(%five : i32) outs(%large : memref<?xi32>)
  %fives = tensor.splat %five[%count] : tensor<?xi32>
  %a, %b = call @freed(%large, %fives) : (memref<?xi32>, tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>)
  %first = tensor.extract %a[%c0] : tensor<?xi32>
  vector.print %first : i32
  return
}
