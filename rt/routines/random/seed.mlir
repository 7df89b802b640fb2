llvm.func @malloc(i64) -> !llvm.ptr

// A generator is MT19937's 624 words, and then the position of the next one.
func.func @$NAME(%seed: i64) -> !llvm.ptr {
  %0 = arith.constant 0 : i32
  %1 = arith.constant 1 : i32
  %30 = arith.constant 30 : i32
  %words = arith.constant 624 : i32
  %factor = arith.constant 1812433253 : i32
  %bytes = arith.constant 2500 : i64
  %state = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
  %null = llvm.mlir.zero : !llvm.ptr
  %found = llvm.icmp "ne" %state, %null : !llvm.ptr
  cf.assert %found, "cannot allocate 2500 bytes"
  %first = arith.trunci %seed : i64 to i32
  %last = scf.for %i = %0 to %words step %1 iter_args(%word = %first) -> i32 : i32 {
    %at = llvm.getelementptr %state[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    llvm.store %word, %at : i32, !llvm.ptr
    %top = arith.shrui %word, %30 : i32
    %mixed = arith.xori %word, %top : i32
    %scaled = arith.muli %mixed, %factor : i32
    %position = arith.addi %i, %1 : i32
    %next = arith.addi %scaled, %position : i32
    scf.yield %next : i32
  }
  %position_at = llvm.getelementptr %state[624] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.store %0, %position_at : i32, !llvm.ptr
  return %state : !llvm.ptr
}
