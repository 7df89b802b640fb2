// Layers drawn over each other: a pixel is stored only where it is nearer than what is there.
// arg depths: 40x400x600xf32 uniform 0 1
// arg colours: 40x400x600xi32 uniform 0 16777215
// arg nearest: 400x600xf32 uniform 0.5 1
// arg frame: 400x600xi32 uniform 0 1
func.func @kernel(%depths: memref<?x400x600xf32>, %colours: memref<?x400x600xi32>, %nearest: memref<400x600xf32>, %frame: memref<400x600xi32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %layers = memref.dim %depths, %c0 : memref<?x400x600xf32>
  affine.for %layer = 0 to %layers {
    affine.for %y = 0 to 400 {
      affine.for %x = 0 to 600 {
        %depth = affine.load %depths[%layer, %y, %x] : memref<?x400x600xf32>
        %threshold = affine.load %nearest[%y, %x] : memref<400x600xf32>
        %visible = arith.cmpf olt, %depth, %threshold : f32
        scf.if %visible {
          %colour = memref.load %colours[%layer, %y, %x] : memref<?x400x600xi32>
          memref.store %depth, %nearest[%y, %x] : memref<400x600xf32>
          memref.store %colour, %frame[%y, %x] : memref<400x600xi32>
        }
      }
    }
  }
  return
}
