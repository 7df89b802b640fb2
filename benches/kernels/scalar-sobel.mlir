// The size of an image's gradient, with the pixels at its edges repeated.
// arg image: 2000x2000xf32 uniform 0 1
// arg edges: 2000x2000xf32 uniform -1 1
func.func @kernel(%image: memref<?x?xf32>, %edges: memref<?x?xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %two = arith.constant 2.0 : f32
  %height = memref.dim %image, %c0 : memref<?x?xf32>
  %width = memref.dim %image, %c1 : memref<?x?xf32>
  %last_row = arith.subi %height, %c1 : index
  %last_column = arith.subi %width, %c1 : index
  scf.for %y = %c0 to %height step %c1 {
    %0 = arith.subi %y, %c1 : index
    %1 = arith.addi %y, %c1 : index
    %up = arith.maxsi %0, %c0 : index
    %down = arith.minsi %1, %last_row : index
    scf.for %x = %c0 to %width step %c1 {
      %2 = arith.subi %x, %c1 : index
      %3 = arith.addi %x, %c1 : index
      %left = arith.maxsi %2, %c0 : index
      %right = arith.minsi %3, %last_column : index
      %nw = memref.load %image[%up, %left] : memref<?x?xf32>
      %n = memref.load %image[%up, %x] : memref<?x?xf32>
      %ne = memref.load %image[%up, %right] : memref<?x?xf32>
      %w = memref.load %image[%y, %left] : memref<?x?xf32>
      %e = memref.load %image[%y, %right] : memref<?x?xf32>
      %sw = memref.load %image[%down, %left] : memref<?x?xf32>
      %s = memref.load %image[%down, %x] : memref<?x?xf32>
      %se = memref.load %image[%down, %right] : memref<?x?xf32>
      %falling = arith.subf %se, %nw : f32
      %rising = arith.subf %ne, %sw : f32
      %4 = arith.subf %e, %w : f32
      %5 = arith.mulf %4, %two : f32
      %6 = arith.addf %falling, %rising : f32
      %gx = arith.addf %5, %6 : f32
      %7 = arith.subf %s, %n : f32
      %8 = arith.mulf %7, %two : f32
      %9 = arith.subf %falling, %rising : f32
      %gy = arith.addf %8, %9 : f32
      %10 = arith.mulf %gx, %gx : f32
      %11 = arith.mulf %gy, %gy : f32
      %12 = arith.addf %10, %11 : f32
      %size = math.sqrt %12 : f32
      memref.store %size, %edges[%y, %x] : memref<?x?xf32>
    }
  }
  return
}
