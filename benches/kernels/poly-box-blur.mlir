// The mean of each 5x5 square of an image of bytes.
// arg image: 6004x4004xi8 uniform -128 127
// arg blurred: 6000x4000xi8 uniform -1 1
func.func @kernel(%image: memref<6004x4004xi8>, %blurred: memref<6000x4000xi8>) attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0 : i32
  %area = arith.constant 25 : i32
  affine.for %y = 0 to 6000 {
    affine.for %x = 0 to 4000 {
      %total = affine.for %dy = 0 to 5 iter_args(%above = %zero) -> (i32) {
        %row = affine.for %dx = 0 to 5 iter_args(%sum = %above) -> (i32) {
          %pixel = affine.load %image[%y + %dy, %x + %dx] : memref<6004x4004xi8>
          %0 = arith.extui %pixel : i8 to i32
          %1 = arith.addi %sum, %0 : i32
          affine.yield %1 : i32
        }
        affine.yield %row : i32
      }
      %mean = arith.divui %total, %area : i32
      %2 = arith.trunci %mean : i32 to i8
      affine.store %2, %blurred[%y, %x] : memref<6000x4000xi8>
    }
  }
  return
}
