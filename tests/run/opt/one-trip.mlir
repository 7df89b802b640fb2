// An inner loop of at most one trip, over a dimension of size 1, stores to a cell that does not move.
func.func @column(%from: memref<?x?xf32>, %n: index, %low: index, %m: index) -> memref<8x1xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %to = memref.alloc() : memref<8x1xf32>
  %last = arith.minsi %m, %c1 : index
  %first = arith.maxsi %low, %c0 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %first to %last step %c1 {
      %x = memref.load %from[%i, %j] : memref<?x?xf32>
      memref.store %x, %to[%i, %j] : memref<8x1xf32>
    }
  }
  return %to : memref<8x1xf32>
}

memref.global "private" constant @source : memref<2x2xf32> = dense<[[1.0, 2.0], [3.0, 4.0]]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %source = memref.get_global @source : memref<2x2xf32>
  %from = memref.cast %source : memref<2x2xf32> to memref<?x?xf32>
  %column = call @column(%from, %c2, %c0, %c2) : (memref<?x?xf32>, index, index, index) -> memref<8x1xf32>
  %last = memref.load %column[%c1, %c0] : memref<8x1xf32>
  vector.print %last : f32
  memref.dealloc %column : memref<8x1xf32>
  return
}
