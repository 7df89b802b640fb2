// A result that is computed in its destination is not copied there, nor anywhere else.
// flags: -O0
// check: fadd
// check-not: alloc
// check-not: memmove
func.func @double(%memory: memref<64xf32>) {
  %old = bufferization.to_tensor %memory restrict writable : memref<64xf32> to tensor<64xf32>
  %new = arith.addf %old, %old : tensor<64xf32>
  %0 = bufferization.materialize_in_destination %new in %old : (tensor<64xf32>, tensor<64xf32>) -> tensor<64xf32>
  return
}
