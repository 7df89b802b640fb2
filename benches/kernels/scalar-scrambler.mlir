// A shift register with feedback, stepped eight times for each byte that it scrambles.
// arg bytes: 900000xi8 uniform -128 128
func.func @kernel(%bytes: memref<?xi8>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %taps = arith.constant 46080 : i32
  %length = memref.dim %bytes, %c0 : memref<?xi8>
  %last = scf.for %at = %c0 to %length step %c1 iter_args(%before = %one) -> (i32) {
    %after = scf.for %bit = %c0 to %c8 step %c1 iter_args(%state = %before) -> (i32) {
      %0 = arith.andi %state, %one : i32
      %1 = arith.subi %zero, %0 : i32
      %2 = arith.andi %1, %taps : i32
      %3 = arith.shrui %state, %one : i32
      %4 = arith.xori %3, %2 : i32
      scf.yield %4 : i32
    }
    %5 = memref.load %bytes[%at] : memref<?xi8>
    %6 = arith.trunci %after : i32 to i8
    %7 = arith.xori %5, %6 : i8
    memref.store %7, %bytes[%at] : memref<?xi8>
    scf.yield %after : i32
  }
  return
}
