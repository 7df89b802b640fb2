// An affine loop is a plain `for`, and an access keeps one subscript for each dimension.
// flags: -O0
// check: for 1, 9, 2
// check: * 32, 3 * 4]
// check: fmul
// check-not: while
func.func @squares(%grid: memref<10x8xf32>) {
  %two = arith.constant 2 : i32
  affine.for %i = 1 to 9 step 2 {
    %value = affine.load %grid[%i + 1, 3] : memref<10x8xf32>
    // A constant exponent needs no loop.
    %square = math.fpowi %value, %two : f32, i32
    affine.store %square, %grid[%i, 0] : memref<10x8xf32>
  }
  return
}
