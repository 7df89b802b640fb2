// The two running sums of Adler-32 over each block of a file, before they are reduced.
// arg bytes: 2000x4096xi8 uniform -128 128
// arg sums: 2000x2xi32 uniform 0 1
func.func @kernel(%bytes: memref<?x?xi8>, %sums: memref<?x2xi32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %blocks = memref.dim %bytes, %c0 : memref<?x?xi8>
  %length = memref.dim %bytes, %c1 : memref<?x?xi8>
  scf.for %block = %c0 to %blocks step %c1 {
    %low, %high = scf.for %at = %c0 to %length step %c1 iter_args(%a = %one, %b = %zero) -> (i32, i32) {
      %0 = memref.load %bytes[%block, %at] : memref<?x?xi8>
      %1 = arith.extui %0 : i8 to i32
      %2 = arith.addi %a, %1 : i32
      %3 = arith.addi %b, %2 : i32
      scf.yield %2, %3 : i32, i32
    }
    memref.store %low, %sums[%block, %c0] : memref<?x2xi32>
    memref.store %high, %sums[%block, %c1] : memref<?x2xi32>
  }
  return
}
