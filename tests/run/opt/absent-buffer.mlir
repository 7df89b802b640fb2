// A buffer that is read only under a condition need not exist where that fails.
func.func @add_bias(%x: memref<64x64xf32>, %bias: memref<64xf32>, %has_bias: i1) {
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 64 {
      %old = affine.load %x[%i, %j] : memref<64x64xf32>
      %new = scf.if %has_bias -> f32 {
        %0 = memref.load %bias[%j] : memref<64xf32>
        %1 = arith.addf %old, %0 : f32
        scf.yield %1 : f32
      } else {
        scf.yield %old : f32
      }
      affine.store %new, %x[%i, %j] : memref<64x64xf32>
    }
  }
  return
}

memref.global "private" @x : memref<64x64xf32> = dense<1.5>
memref.global "private" @bias : memref<64xf32> = dense<2.0>

func.func @main() {
  %no = arith.constant false
  %yes = arith.constant true
  %x = memref.get_global @x : memref<64x64xf32>
  %bias = memref.get_global @bias : memref<64xf32>
  %absent = ub.poison : memref<64xf32>
  call @add_bias(%x, %absent, %no) : (memref<64x64xf32>, memref<64xf32>, i1) -> ()
  call @add_bias(%x, %bias, %yes) : (memref<64x64xf32>, memref<64xf32>, i1) -> ()
  %last = affine.load %x[63, 63] : memref<64x64xf32>
  vector.print %last : f32
  return
}
