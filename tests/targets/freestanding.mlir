!image = tensor<34x34xf32>
!matrix = tensor<32x32xf32>

memref.global constant @filter : memref<3x3xf32> = dense<[[0.5, -1.0, 0.25], [1.0, 2.0, -0.5], [0.125, 0.0, -2.0]]>
memref.global @calls : memref<i32> = dense<0>

func.func @forward(%image: !image, %weights: !matrix, %rounds: index) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %has_rounds = arith.cmpi sgt, %rounds, %c0 : index
  cf.assert %has_rounds, "no rounds"

  %calls = memref.get_global @calls : memref<i32>
  %one = arith.constant 1 : i32
  %before = memref.load %calls[] : memref<i32>
  %after = arith.addi %before, %one : i32
  memref.store %after, %calls[] : memref<i32>

  %zeros = arith.constant dense<0.0> : !matrix
  %global = memref.get_global @filter : memref<3x3xf32>
  %filter = bufferization.to_tensor %global restrict : memref<3x3xf32> to tensor<3x3xf32>
  %first = linalg.conv_2d ins(%image, %filter : !image, tensor<3x3xf32>) outs(%zeros : !matrix) -> !matrix
  %last = scf.for %round = %c0 to %rounds step %c1 iter_args(%state = %first) -> !matrix {
    %next = linalg.matmul ins(%state, %weights : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
    scf.yield %next : !matrix
  }
  %empty = tensor.empty() : !matrix
  %chances = linalg.softmax dimension(1) ins(%last : !matrix) outs(%empty : !matrix) -> !matrix
  return %chances : !matrix
}

// It needs the heap, `printf`, libm and a megabyte of weights.
func.func @unused(%at: index) -> tensor<?xf32> {
  %weights = memref.get_global @unused_weights : memref<250000xf32>
  %cell = memref.load %weights[%at] : memref<250000xf32>
  %angle = math.atan %cell : f32
  vector.print %angle : f32
  %row = tensor.splat %angle[%at] : tensor<?xf32>
  return %row : tensor<?xf32>
}

memref.global @unused_weights : memref<250000xf32> = dense<1.5>
