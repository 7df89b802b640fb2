// Multiplies each 8x8 block of an image by a basis from both sides, as a DCT does.
// arg image: 2048x2048xf32 uniform -1 1
// arg basis: 8x8xf32 uniform -0.5 0.5
// arg spectrum: 2048x2048xf32 uniform -1 1
// tolerance: 1e-5
#product = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
!block = vector<8x8xf32>
func.func @kernel(%image: memref<2048x2048xf32>, %basis: memref<8x8xf32>, %spectrum: memref<2048x2048xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : !block
  %left = vector.transfer_read %basis[%c0, %c0], %zero {in_bounds = [true, true]} : memref<8x8xf32>, !block
  %right = vector.transpose %left, [1, 0] : !block to !block
  affine.for %y = 0 to 2048 step 8 {
    affine.for %x = 0 to 2048 step 8 {
      %block = vector.transfer_read %image[%y, %x], %zero {in_bounds = [true, true]} : memref<2048x2048xf32>, !block
      %0 = vector.contract #product %left, %block, %zeros : !block, !block into !block
      %1 = vector.contract #product %0, %right, %zeros : !block, !block into !block
      vector.transfer_write %1, %spectrum[%y, %x] {in_bounds = [true, true]} : !block, memref<2048x2048xf32>
    }
  }
  return
}
