// A mean over a window of bytes, and dot products of unsigned with signed ones.
// remark: vectorised

func.func @blur(%image: memref<7x75xi8>, %means: memref<3x71xi8>) {
  %zero = arith.constant 0 : i32
  %points = arith.constant 25 : i32
  affine.for %y = 0 to 3 {
    affine.for %x = 0 to 71 {
      %total = affine.for %down = 0 to 5 iter_args(%rows = %zero) -> i32 {
        %row = affine.for %across = 0 to 5 iter_args(%sum = %rows) -> i32 {
          %byte = affine.load %image[%y + %down, %x + %across] : memref<7x75xi8>
          %wide = arith.extui %byte : i8 to i32
          %next = arith.addi %sum, %wide : i32
          affine.yield %next : i32
        }
        affine.yield %row : i32
      }
      %mean = arith.divui %total, %points : i32
      %narrow = arith.trunci %mean : i32 to i8
      affine.store %narrow, %means[%y, %x] : memref<3x71xi8>
    }
  }
  return
}

func.func @dots(%image: memref<7x75xi8>, %dots: memref<7x7xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 7 {
    affine.for %j = 0 to 7 {
      %total = affine.for %k = 0 to 72 iter_args(%sum = %zero) -> i32 {
        %a = affine.load %image[%i, %k] : memref<7x75xi8>
        %b = affine.load %image[%j, %k + 3] : memref<7x75xi8>
        %unsigned = arith.extui %a : i8 to i32
        %signed = arith.extsi %b : i8 to i32
        %product = arith.muli %unsigned, %signed : i32
        %next = arith.addi %sum, %product : i32
        affine.yield %next : i32
      }
      affine.store %total, %dots[%i, %j] : memref<7x7xi32>
    }
  }
  return
}

func.func @main() {
  %image = memref.alloca() : memref<7x75xi8>
  %means = memref.alloca() : memref<3x71xi8>
  %dots = memref.alloca() : memref<7x7xi32>
  affine.for %y = 0 to 7 {
    affine.for %x = 0 to 75 {
      %number = affine.apply affine_map<(y, x) -> (y * 101 + x * 7)>(%y, %x)
      %byte = arith.index_cast %number : index to i8
      affine.store %byte, %image[%y, %x] : memref<7x75xi8>
    }
  }
  call @blur(%image, %means) : (memref<7x75xi8>, memref<3x71xi8>) -> ()
  call @dots(%image, %dots) : (memref<7x75xi8>, memref<7x7xi32>) -> ()
  %some = affine.vector_load %means[2, 59] : memref<3x71xi8>, vector<12xi8>
  %row = affine.vector_load %dots[5, 0] : memref<7x7xi32>, vector<7xi32>
  vector.print %some : vector<12xi8>
  vector.print %row : vector<7xi32>
  return
}
