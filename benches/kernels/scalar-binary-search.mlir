// The first place in a sorted array at which each key could stand.
// arg sorted: 60000xi32 ascending 0 5000000
// arg keys: 150000xi32 uniform 0 5000000
// arg places: 150000xi32 uniform 0 1
func.func @kernel(%sorted: memref<?xi32>, %keys: memref<?xi32>, %places: memref<?xi32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %length = memref.dim %sorted, %c0 : memref<?xi32>
  %count = memref.dim %keys, %c0 : memref<?xi32>
  scf.for %i = %c0 to %count step %c1 {
    %key = memref.load %keys[%i] : memref<?xi32>
    %found:2 = scf.while (%low = %c0, %high = %length) : (index, index) -> (index, index) {
      %open = arith.cmpi ult, %low, %high : index
      scf.condition(%open) %low, %high : index, index
    } do {
    ^bb0(%low: index, %high: index):
      %0 = arith.addi %low, %high : index
      %middle = arith.shrui %0, %c1 : index
      %there = memref.load %sorted[%middle] : memref<?xi32>
      %less = arith.cmpi slt, %there, %key : i32
      %rest:2 = scf.if %less -> (index, index) {
        %1 = arith.addi %middle, %c1 : index
        scf.yield %1, %high : index, index
      } else {
        scf.yield %low, %middle : index, index
      }
      scf.yield %rest#0, %rest#1 : index, index
    }
    %place = arith.index_cast %found#0 : index to i32
    memref.store %place, %places[%i] : memref<?xi32>
  }
  return
}
