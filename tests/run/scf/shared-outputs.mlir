// An `scf.forall` with two counters and two outputs, and one with no counter. A source lies in another memory space.
// upstream: cannot, because it crashes on lowering a loop with no counter

func.func @corner(%t: tensor<2x3xi32>) -> i32 {
  %one = arith.constant 1 : index
  %x = tensor.extract %t[%one, %one] : tensor<2x3xi32>
  return %x : i32
}

func.func @main() {
  %memory = memref.alloc() : memref<2x3xi32, 1>
  %cells = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  bufferization.materialize_in_destination %cells in writable %memory : (tensor<2x3xi32>, memref<2x3xi32, 1>) -> ()
  %source = bufferization.to_tensor %memory restrict : memref<2x3xi32, 1> to tensor<2x3xi32>
  %corner = call @corner(%source) : (tensor<2x3xi32>) -> i32
  vector.print %corner : i32

  %wide = arith.constant dense<0> : tensor<2x3xi32>
  %tall = arith.constant dense<9> : tensor<3x2xi32>
  %both:2 = scf.forall (%i, %j) = (0, 0) to (2, 3) step (1, 2) shared_outs(%same = %wide, %transposed = %tall)
      -> (tensor<2x3xi32>, tensor<3x2xi32>) {
    %cell = tensor.extract_slice %source[%i, %j] [1, 1] [1, 1] : tensor<2x3xi32> to tensor<i32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %cell into %same[%i, %j] [1, 1] [1, 1] : tensor<i32> into tensor<2x3xi32>
      tensor.parallel_insert_slice %cell into %transposed[%j, %i] [1, 1] [1, 1] : tensor<i32> into tensor<3x2xi32>
    }
  }
  %once = scf.forall () in () shared_outs(%whole = %both#0) -> tensor<2x3xi32> {
    %column = tensor.extract_slice %both#1[0, 1] [3, 1] [1, 1] : tensor<3x2xi32> to tensor<3xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %column into %whole[1, 0] [1, 3] [1, 1] : tensor<3xi32> into tensor<2x3xi32>
    }
  }
  %zero = arith.constant 0 : index
  %result = vector.transfer_read %once[%zero, %zero], %corner : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %result : vector<2x3xi32>
  memref.dealloc %memory : memref<2x3xi32, 1>
  return
}
