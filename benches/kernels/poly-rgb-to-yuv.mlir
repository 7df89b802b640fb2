// Interleaved RGB bytes to planes of luma and chroma, in fixed point.
// arg rgb: 4500x4000x3xi8 uniform -128 127
// arg yuv: 3x4500x4000xi8 uniform -1 1
func.func private @mix(%r: i32, %g: i32, %b: i32, %kr: i32, %kg: i32, %kb: i32, %offset: i32) -> i8 {
  %half = arith.constant 128 : i32
  %shift = arith.constant 8 : i32
  %0 = arith.muli %r, %kr : i32
  %1 = arith.muli %g, %kg : i32
  %2 = arith.muli %b, %kb : i32
  %3 = arith.addi %0, %1 : i32
  %4 = arith.addi %3, %2 : i32
  %5 = arith.addi %4, %half : i32
  %6 = arith.shrsi %5, %shift : i32
  %7 = arith.addi %6, %offset : i32
  %8 = arith.trunci %7 : i32 to i8
  return %8 : i8
}

func.func @kernel(%rgb: memref<4500x4000x3xi8>, %yuv: memref<3x4500x4000xi8>) attributes {llvm.emit_c_interface} {
  %yr = arith.constant 66 : i32
  %yg = arith.constant 129 : i32
  %yb = arith.constant 25 : i32
  %ur = arith.constant -38 : i32
  %ug = arith.constant -74 : i32
  %most = arith.constant 112 : i32
  %vg = arith.constant -94 : i32
  %vb = arith.constant -18 : i32
  %black = arith.constant 16 : i32
  %grey = arith.constant 128 : i32
  affine.for %i = 0 to 4500 {
    affine.for %j = 0 to 4000 {
      %0 = affine.load %rgb[%i, %j, 0] : memref<4500x4000x3xi8>
      %1 = affine.load %rgb[%i, %j, 1] : memref<4500x4000x3xi8>
      %2 = affine.load %rgb[%i, %j, 2] : memref<4500x4000x3xi8>
      %r = arith.extui %0 : i8 to i32
      %g = arith.extui %1 : i8 to i32
      %b = arith.extui %2 : i8 to i32
      %y = func.call @mix(%r, %g, %b, %yr, %yg, %yb, %black) : (i32, i32, i32, i32, i32, i32, i32) -> i8
      %u = func.call @mix(%r, %g, %b, %ur, %ug, %most, %grey) : (i32, i32, i32, i32, i32, i32, i32) -> i8
      %v = func.call @mix(%r, %g, %b, %most, %vg, %vb, %grey) : (i32, i32, i32, i32, i32, i32, i32) -> i8
      affine.store %y, %yuv[0, %i, %j] : memref<3x4500x4000xi8>
      affine.store %u, %yuv[1, %i, %j] : memref<3x4500x4000xi8>
      affine.store %v, %yuv[2, %i, %j] : memref<3x4500x4000xi8>
    }
  }
  return
}
