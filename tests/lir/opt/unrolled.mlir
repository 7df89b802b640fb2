// A short scalar loop of unknown length does four iterations at a time, and then the rest.
// check: , 4, 0 (
// check: store
// check: store
// check: store
// check: store
// check: for
func.func @offsets(%counts: memref<?xi32>, %length: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %total = scf.for %at = %c0 to %length step %c1 iter_args(%sum = %zero) -> (i32) {
    %count = memref.load %counts[%at] : memref<?xi32>
    %next = arith.addi %sum, %count : i32
    memref.store %next, %counts[%at] : memref<?xi32>
    scf.yield %next : i32
  }
  return
}
