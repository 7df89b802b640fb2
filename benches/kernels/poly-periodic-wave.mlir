// Steps of the wave equation on a lattice whose edges wrap around.
// arg height: 300x300xf64 uniform -1 1
// arg velocity: 300x300xf64 uniform -1 1
func.func @kernel(%height: memref<300x300xf64>, %velocity: memref<300x300xf64>) attributes {llvm.emit_c_interface} {
  %four = arith.constant 4.0 : f64
  %dt = arith.constant 0.1 : f64
  affine.for %t = 0 to 100 {
    affine.for %i = 0 to 300 {
      affine.for %j = 0 to 300 {
        %here = affine.load %height[%i, %j] : memref<300x300xf64>
        %north = affine.load %height[(%i + 299) mod 300, %j] : memref<300x300xf64>
        %south = affine.load %height[(%i + 1) mod 300, %j] : memref<300x300xf64>
        %west = affine.load %height[%i, (%j + 299) mod 300] : memref<300x300xf64>
        %east = affine.load %height[%i, (%j + 1) mod 300] : memref<300x300xf64>
        %0 = arith.addf %north, %south : f64
        %1 = arith.addf %west, %east : f64
        %around = arith.addf %0, %1 : f64
        %2 = arith.mulf %here, %four : f64
        %laplacian = arith.subf %around, %2 : f64
        %3 = arith.mulf %laplacian, %dt : f64
        %4 = affine.load %velocity[%i, %j] : memref<300x300xf64>
        %5 = arith.addf %4, %3 : f64
        affine.store %5, %velocity[%i, %j] : memref<300x300xf64>
      }
    }
    affine.for %i = 0 to 300 {
      affine.for %j = 0 to 300 {
        %0 = affine.load %velocity[%i, %j] : memref<300x300xf64>
        %1 = affine.load %height[%i, %j] : memref<300x300xf64>
        %2 = arith.mulf %0, %dt : f64
        %3 = arith.addf %1, %2 : f64
        affine.store %3, %height[%i, %j] : memref<300x300xf64>
      }
    }
  }
  return
}
