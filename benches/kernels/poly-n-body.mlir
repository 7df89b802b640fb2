// The gravitational pull on each body from all the others.
// arg position: 3x1800xf32 uniform -10 10
// arg mass: 1800xf32 uniform 1 2
// arg force: 3x1800xf32 uniform -1 1
func.func @kernel(%position: memref<3x?xf32>, %mass: memref<?xf32>, %force: memref<3x?xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %softening = arith.constant 0.01 : f32
  %n = memref.dim %mass, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    %xi = affine.load %position[0, %i] : memref<3x?xf32>
    %yi = affine.load %position[1, %i] : memref<3x?xf32>
    %zi = affine.load %position[2, %i] : memref<3x?xf32>
    %pull:3 = affine.for %j = 0 to %n iter_args(%fx = %zero, %fy = %zero, %fz = %zero) -> (f32, f32, f32) {
      %xj = affine.load %position[0, %j] : memref<3x?xf32>
      %yj = affine.load %position[1, %j] : memref<3x?xf32>
      %zj = affine.load %position[2, %j] : memref<3x?xf32>
      %m = affine.load %mass[%j] : memref<?xf32>
      %dx = arith.subf %xj, %xi : f32
      %dy = arith.subf %yj, %yi : f32
      %dz = arith.subf %zj, %zi : f32
      %xx = arith.mulf %dx, %dx : f32
      %yy = arith.mulf %dy, %dy : f32
      %zz = arith.mulf %dz, %dz : f32
      %0 = arith.addf %xx, %yy : f32
      %1 = arith.addf %0, %zz : f32
      %square = arith.addf %1, %softening : f32
      %distance = math.sqrt %square : f32
      %cube = arith.mulf %square, %distance : f32
      %scale = arith.divf %m, %cube : f32
      %2 = arith.mulf %dx, %scale : f32
      %3 = arith.mulf %dy, %scale : f32
      %4 = arith.mulf %dz, %scale : f32
      %5 = arith.addf %fx, %2 : f32
      %6 = arith.addf %fy, %3 : f32
      %7 = arith.addf %fz, %4 : f32
      affine.yield %5, %6, %7 : f32, f32, f32
    }
    affine.store %pull#0, %force[0, %i] : memref<3x?xf32>
    affine.store %pull#1, %force[1, %i] : memref<3x?xf32>
    affine.store %pull#2, %force[2, %i] : memref<3x?xf32>
  }
  return
}
