// upstream: cannot, because it has no lowering for DMA.

memref.global "private" @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

func.func private @show(%fast: memref<6xi32, 1>) {
  %c0 = arith.constant 0 : index
  %all = vector.load %fast[%c0] : memref<6xi32, 1>, vector<6xi32>
  vector.print %all : vector<6xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %grid = memref.get_global @grid : memref<3x4xi32>
  %fast = memref.alloca() : memref<6xi32, 1>
  %tag = memref.alloca() : memref<1xi32>

  // A run goes on into the next row.
  memref.dma_start %grid[%c0, %c2], %fast[%c0], %c6, %tag[%c0] : memref<3x4xi32>, memref<6xi32, 1>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c6 : memref<1xi32>
  call @show(%fast) : (memref<6xi32, 1>) -> ()

  // The stride is for the slower side, and the last chunk may be short.
  memref.dma_start %grid[%c0, %c1], %fast[%c0], %c5, %tag[%c0], %c4, %c2 : memref<3x4xi32>, memref<6xi32, 1>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c5 : memref<1xi32>
  call @show(%fast) : (memref<6xi32, 1>) -> ()

  %right = memref.subview %grid[0, 2] [3, 2] [1, 1] : memref<3x4xi32> to memref<3x2xi32, strided<[4, 1], offset: 2>>
  affine.dma_start %fast[0], %right[0, 0], %tag[0], %c6, %c4, %c2
      : memref<6xi32, 1>, memref<3x2xi32, strided<[4, 1], offset: 2>>, memref<1xi32>
  affine.dma_wait %tag[0], %c6 : memref<1xi32>
  affine.for %row = 0 to 3 {
    affine.dma_start %grid[2 - %row, symbol(%c1) + 1], %fast[%row * 2], %tag[%row floordiv 3], %c2
        : memref<3x4xi32>, memref<6xi32, 1>, memref<1xi32>
    affine.dma_wait %tag[%row floordiv 3], %c2 : memref<1xi32>
  }
  call @show(%fast) : (memref<6xi32, 1>) -> ()
  %all = vector.load %grid[%c0, %c0] : memref<3x4xi32>, vector<3x4xi32>
  vector.print %all : vector<3x4xi32>
  return
}
