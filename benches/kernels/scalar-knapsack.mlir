// The 0/1 knapsack problem by dynamic programming, with a row for each item.
// arg weights: 2500xi32 uniform 1 400
// arg values: 2500xi32 uniform 1 1000
// arg best: 2501x12000xi32 uniform 0 1
func.func @kernel(%weights: memref<?xi32>, %values: memref<?xi32>, %best: memref<?x?xi32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %items = memref.dim %weights, %c0 : memref<?xi32>
  %capacity = memref.dim %best, %c1 : memref<?x?xi32>
  scf.for %item = %c0 to %items step %c1 {
    %next = arith.addi %item, %c1 : index
    %0 = memref.load %weights[%item] : memref<?xi32>
    %weight = arith.index_cast %0 : i32 to index
    %value = memref.load %values[%item] : memref<?xi32>
    scf.for %room = %c0 to %capacity step %c1 {
      %without = memref.load %best[%item, %room] : memref<?x?xi32>
      %fits = arith.cmpi sge, %room, %weight : index
      %better = scf.if %fits -> i32 {
        %left = arith.subi %room, %weight : index
        %1 = memref.load %best[%item, %left] : memref<?x?xi32>
        %with = arith.addi %1, %value : i32
        %2 = arith.maxsi %with, %without : i32
        scf.yield %2 : i32
      } else {
        scf.yield %without : i32
      }
      memref.store %better, %best[%next, %room] : memref<?x?xi32>
    }
  }
  return
}
