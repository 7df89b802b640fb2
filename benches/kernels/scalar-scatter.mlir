// Deals each row of a table out by one list of places.
// arg rows: 4000x1500xi32 uniform 0 1000
// arg places: 1500xi32 uniform 0 2000
// arg dealt: 2000xi32 uniform 0 1
func.func @kernel(%rows: memref<?x?xi32>, %places: memref<?xi32>, %dealt: memref<?xi32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %height = memref.dim %rows, %c0 : memref<?x?xi32>
  %width = memref.dim %rows, %c1 : memref<?x?xi32>
  scf.for %row = %c0 to %height step %c1 {
    scf.for %at = %c0 to %width step %c1 {
      %0 = memref.load %places[%at] : memref<?xi32>
      %1 = arith.index_cast %0 : i32 to index
      %2 = memref.load %rows[%row, %at] : memref<?x?xi32>
      memref.store %2, %dealt[%1] : memref<?xi32>
    }
  }
  return
}
