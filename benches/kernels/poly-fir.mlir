// A fixed-point FIR filter: 8-bit samples and taps, a 32-bit sum, and a saturated result.
// arg samples: 1500063xi8 uniform -128 127
// arg taps: 64xi8 uniform -20 20
// arg filtered: 1500000xi8 uniform -1 1
func.func @kernel(%samples: memref<?xi8>, %taps: memref<?xi8>, %filtered: memref<?xi8>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %half = arith.constant 64 : i32
  %shift = arith.constant 7 : i32
  %least = arith.constant -128 : i32
  %most = arith.constant 127 : i32
  %n = memref.dim %filtered, %c0 : memref<?xi8>
  %length = memref.dim %taps, %c0 : memref<?xi8>
  affine.for %i = 0 to %n {
    %total = affine.for %k = 0 to %length iter_args(%sum = %half) -> (i32) {
      %sample = affine.load %samples[%i + %k] : memref<?xi8>
      %tap = affine.load %taps[%k] : memref<?xi8>
      %0 = arith.extsi %sample : i8 to i32
      %1 = arith.extsi %tap : i8 to i32
      %2 = arith.muli %0, %1 : i32
      %3 = arith.addi %sum, %2 : i32
      affine.yield %3 : i32
    }
    %4 = arith.shrsi %total, %shift : i32
    %5 = arith.maxsi %4, %least : i32
    %6 = arith.minsi %5, %most : i32
    %7 = arith.trunci %6 : i32 to i8
    affine.store %7, %filtered[%i] : memref<?xi8>
  }
  return
}
