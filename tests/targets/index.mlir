// Descriptors in both directions, for either width of `index`. `index.c` is the other side.

!view = memref<?x?xf64, strided<[?, ?], offset: ?>>

func.func private @c_rank(memref<*xf64>) attributes {llvm.emit_c_interface}

func.func @copy(%from: !view) -> memref<?x?xf64> attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %from, %c0 : !view
  %columns = memref.dim %from, %c1 : !view
  %to = memref.alloc(%rows, %columns) : memref<?x?xf64>
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %cell = memref.load %from[%i, %j] : !view
      memref.store %cell, %to[%i, %j] : memref<?x?xf64>
    }
  }
  return %to : memref<?x?xf64>
}

func.func @erase_rank(%view: !view) {
  %unranked = memref.cast %view : !view to memref<*xf64>
  call @c_rank(%unranked) : (memref<*xf64>) -> ()
  return
}

func.func @element(%row: memref<?xf64, strided<[?], offset: ?>>, %i: index) -> f64 {
  %cell = memref.load %row[%i] : memref<?xf64, strided<[?], offset: ?>>
  return %cell : f64
}
