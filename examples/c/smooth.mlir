// A filter of three taps. Its weights are a constant global, and a mutable one counts the calls.

memref.global "private" constant @weights : memref<3xf32> = dense<[0.25, 0.5, 0.25]>
memref.global @calls : memref<i64> = dense<0>

func.func @smooth(%signal: memref<?xf32>) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %weights = memref.get_global @weights : memref<3xf32>
  %length = memref.dim %signal, %c0 : memref<?xf32>
  %inner = arith.subi %length, %c2 : index
  %smoothed = memref.alloc(%inner) : memref<?xf32>
  affine.for %i = 0 to %inner {
    %total = affine.for %tap = 0 to 3 iter_args(%sum = %zero) -> f32 {
      %weight = affine.load %weights[%tap] : memref<3xf32>
      %sample = affine.load %signal[%i + %tap] : memref<?xf32>
      %term = arith.mulf %weight, %sample : f32
      %next = arith.addf %sum, %term : f32
      affine.yield %next : f32
    }
    affine.store %total, %smoothed[%i] : memref<?xf32>
  }

  %one = arith.constant 1 : i64
  %calls = memref.get_global @calls : memref<i64>
  %before = memref.atomic_rmw addi %one, %calls[] : (i64, memref<i64>) -> i64
  return %smoothed : memref<?xf32>
}
