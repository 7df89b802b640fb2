// Arithmetic on widened bytes is done in 16 bits only where the high bits do not matter.
// flags: --cpu generic
// remark: vectors of 8
// remark: vectors of 4

func.func @average(%a: memref<256xi8>, %to: memref<256xi8>) {
  %c1 = arith.constant 1 : i32
  %c200 = arith.constant 200 : i32
  affine.for %i = 0 to 256 {
    %byte = affine.load %a[%i] : memref<256xi8>
    %x = arith.extui %byte : i8 to i32
    %sum = arith.addi %x, %c200 : i32
    %half = arith.shrsi %sum, %c1 : i32
    %y = arith.trunci %half : i32 to i8
    affine.store %y, %to[%i] : memref<256xi8>
  }
  return
}

// The product takes 17 bits, and the shift brings down the last.
func.func @scale(%a: memref<256xi8>, %to: memref<256xi8>) {
  %c9 = arith.constant 9 : i32
  %c300 = arith.constant 300 : i32
  affine.for %i = 0 to 256 {
    %byte = affine.load %a[%i] : memref<256xi8>
    %x = arith.extui %byte : i8 to i32
    %product = arith.muli %x, %c300 : i32
    %high = arith.shrui %product, %c9 : i32
    %y = arith.trunci %high : i32 to i8
    affine.store %y, %to[%i] : memref<256xi8>
  }
  return
}

func.func @main() {
  %a = memref.alloca() : memref<256xi8>
  %to = memref.alloca() : memref<256xi8>
  affine.for %i = 0 to 256 {
    %byte = arith.index_cast %i : index to i8
    affine.store %byte, %a[%i] : memref<256xi8>
  }
  call @average(%a, %to) : (memref<256xi8>, memref<256xi8>) -> ()
  %averages = affine.vector_load %to[248] : memref<256xi8>, vector<8xi8>
  vector.print %averages : vector<8xi8>
  call @scale(%a, %to) : (memref<256xi8>, memref<256xi8>) -> ()
  %scaled = affine.vector_load %to[248] : memref<256xi8>, vector<8xi8>
  vector.print %scaled : vector<8xi8>
  return
}
