func.func @apply(%x: memref<?xf32>, %y: memref<5x?xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    %value = affine.load %x[%i] : memref<?xf32>
    %exp = math.exp %value : f32
    %log = math.log %value : f32
    %tanh = math.tanh %value : f32
    %erf = math.erf %value : f32
    %rsqrt = math.rsqrt %value : f32
    affine.store %exp, %y[0, %i] : memref<5x?xf32>
    affine.store %log, %y[1, %i] : memref<5x?xf32>
    affine.store %tanh, %y[2, %i] : memref<5x?xf32>
    affine.store %erf, %y[3, %i] : memref<5x?xf32>
    affine.store %rsqrt, %y[4, %i] : memref<5x?xf32>
  }
  return
}
