// Running sums of counts, again and again, as a radix sort makes of its buckets.
// arg counts: 4000xi32 uniform 0 9
func.func @kernel(%counts: memref<?xi32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rounds = arith.constant 3000 : index
  %zero = arith.constant 0 : i32
  %length = memref.dim %counts, %c0 : memref<?xi32>
  scf.for %round = %c0 to %rounds step %c1 {
    %total = scf.for %at = %c0 to %length step %c1 iter_args(%sum = %zero) -> (i32) {
      %0 = memref.load %counts[%at] : memref<?xi32>
      %1 = arith.addi %sum, %0 : i32
      memref.store %1, %counts[%at] : memref<?xi32>
      scf.yield %1 : i32
    }
  }
  return
}
