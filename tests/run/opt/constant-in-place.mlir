// A loop over a copy of a constant sees the cells that it has already written.
memref.global "private" constant @start : memref<4xi32> = dense<[1, 2, 3, 4]>

func.func @main() {
  %start = memref.get_global @start : memref<4xi32>
  %sums = memref.alloc() : memref<4xi32>
  %mirror = memref.alloc() : memref<4xi32>
  memref.copy %start, %sums : memref<4xi32> to memref<4xi32>
  memref.copy %start, %mirror : memref<4xi32> to memref<4xi32>
  affine.for %i = 0 to 4 {
    %own = affine.load %sums[%i] : memref<4xi32>
    %second = affine.load %sums[1] : memref<4xi32>
    %sum = arith.addi %own, %second : i32
    affine.store %sum, %sums[%i] : memref<4xi32>
  }
  affine.for %i = 0 to 4 {
    %opposite = affine.load %mirror[3 - %i] : memref<4xi32>
    affine.store %opposite, %mirror[%i] : memref<4xi32>
  }
  affine.for %i = 0 to 4 {
    %sum = affine.load %sums[%i] : memref<4xi32>
    %mirrored = affine.load %mirror[%i] : memref<4xi32>
    vector.print %sum : i32 punctuation <comma>
    vector.print %mirrored : i32
  }
  memref.dealloc %sums : memref<4xi32>
  memref.dealloc %mirror : memref<4xi32>
  return
}
