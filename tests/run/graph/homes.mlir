// A destination stands for the memref that it comes from, also through ops that could be fused or dropped.
func.func @through_updates(%memory: memref<4xf32>, %x: tensor<4xf32>) {
  %one = arith.constant 1.0 : f32
  %old = bufferization.to_tensor %memory restrict writable : memref<4xf32> to tensor<4xf32>
  %ones = linalg.fill ins(%one : f32) outs(%old : tensor<4xf32>) -> tensor<4xf32>
  %sum = linalg.add ins(%x, %x : tensor<4xf32>, tensor<4xf32>) outs(%ones : tensor<4xf32>) -> tensor<4xf32>
  %0 = bufferization.materialize_in_destination %x in %sum : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant 0 : index
  %first = tensor.extract %0[%c0] : tensor<4xf32>
  vector.print %first : f32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %x = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %memory = memref.alloca() : memref<4xf32>
  linalg.fill ins(%zero : f32) outs(%memory : memref<4xf32>)
  call @through_updates(%memory, %x) : (memref<4xf32>, tensor<4xf32>) -> ()
  %cells = vector.load %memory[%c0] : memref<4xf32>, vector<4xf32>
  vector.print %cells : vector<4xf32>
  return
}
