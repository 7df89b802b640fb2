// Tiles that are taken out, updated in loops and branches, and put back never leave the program's own buffer.
// flags: -O0
// check: fadd
// check: store
// check-not: alloc
// check-not: free
func.func @tiles(%memory: memref<8x8xf32>, %is_wanted: i1) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %first = bufferization.to_tensor %memory restrict writable : memref<8x8xf32> to tensor<8x8xf32>
  %last = scf.forall (%i) = (0) to (8) step (4) shared_outs(%all = %first) -> tensor<8x8xf32> {
    %strip = tensor.extract_slice %all[%i, 0] [4, 8] [1, 1] : tensor<8x8xf32> to tensor<4x8xf32>
    %new_strip = scf.for %j = %c0 to %c8 step %c4 iter_args(%rows = %strip) -> tensor<4x8xf32> {
      %tile = tensor.extract_slice %rows[0, %j] [4, 4] [1, 1] : tensor<4x8xf32> to tensor<4x4xf32>
      %new_tile = scf.if %is_wanted -> tensor<4x4xf32> {
        %twice = arith.addf %tile, %tile : tensor<4x4xf32>
        scf.yield %twice : tensor<4x4xf32>
      } else {
        scf.yield %tile : tensor<4x4xf32>
      }
      %next = tensor.insert_slice %new_tile into %rows[0, %j] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<4x8xf32>
      scf.yield %next : tensor<4x8xf32>
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new_strip into %all[%i, 0] [4, 8] [1, 1] : tensor<4x8xf32> into tensor<8x8xf32>
    }
  }
  return
}
