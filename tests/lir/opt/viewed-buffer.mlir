// A broadcast is read from its origin, unless that has changed since.
// check: @unchanged
// check: @changed
// check: alloc 16384
// check-not: alloc 8192

func.func @unchanged(%row: memref<64xf32>) -> f32 {
  %rows = memref.alloc() : memref<32x64xf32>
  linalg.broadcast ins(%row : memref<64xf32>) outs(%rows : memref<32x64xf32>) dimensions = [0]
  %x = affine.load %rows[7, 9] : memref<32x64xf32>
  memref.dealloc %rows : memref<32x64xf32>
  return %x : f32
}

func.func @changed(%row: memref<64xf32>, %new: f32) -> f32 {
  %rows = memref.alloc() : memref<64x64xf32>
  linalg.broadcast ins(%row : memref<64xf32>) outs(%rows : memref<64x64xf32>) dimensions = [0]
  affine.store %new, %row[9] : memref<64xf32>
  %x = affine.load %rows[7, 9] : memref<64x64xf32>
  memref.dealloc %rows : memref<64x64xf32>
  return %x : f32
}
