llvm.func @clock_gettime(i64, !llvm.ptr) -> i32

// Nanoseconds since 1970.
func.func private @now() -> i64 {
  %realtime = arith.constant 0 : i64
  %2 = arith.constant 2 : i64
  %billion = arith.constant 1000000000 : i64
  %time = llvm.alloca %2 x i64 : (i64) -> !llvm.ptr
  %status = llvm.call @clock_gettime(%realtime, %time) : (i64, !llvm.ptr) -> i32
  %fraction_at = llvm.getelementptr %time[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %seconds = llvm.load %time : !llvm.ptr -> i64
  %fraction = llvm.load %fraction_at : !llvm.ptr -> i64
  %whole = arith.muli %seconds, %billion : i64
  %now = arith.addi %whole, %fraction : i64
  return %now : i64
}
