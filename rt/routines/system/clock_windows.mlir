llvm.func @GetSystemTimePreciseAsFileTime(!llvm.ptr)

// Nanoseconds since 1970. Windows counts hundreds of them since 1601.
func.func private @now() -> i64 {
  %1 = arith.constant 1 : i64
  %100 = arith.constant 100 : i64
  %epoch = arith.constant 116444736000000000 : i64
  %time = llvm.alloca %1 x i64 : (i64) -> !llvm.ptr
  llvm.call @GetSystemTimePreciseAsFileTime(%time) : (!llvm.ptr) -> ()
  %ticks = llvm.load %time : !llvm.ptr -> i64
  %since_epoch = arith.subi %ticks, %epoch : i64
  %now = arith.muli %since_epoch, %100 : i64
  return %now : i64
}
