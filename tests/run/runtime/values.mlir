func.func private @printI64(i64)
func.func private @printU64(i64)
func.func private @printF16(i16)
func.func private @printBF16(i16)
func.func private @printF32(f32)
func.func private @printF64(f64)
func.func private @printOpen()
func.func private @printClose()
func.func private @printComma()
func.func private @printNewline()
func.func private @printString(!llvm.ptr)
func.func private @printFlops(f64)

llvm.mlir.global private constant @text(" 100%d\00")

func.func @main() {
  %integer = arith.constant -5 : i64
  %bits = arith.constant 0x3e01 : i16
  %single = arith.constant 1.0e-5 : f32
  %double = arith.constant 1234567.0 : f64
  %text = llvm.mlir.addressof @text : !llvm.ptr
  call @printOpen() : () -> ()
  call @printI64(%integer) : (i64) -> ()
  call @printComma() : () -> ()
  call @printU64(%integer) : (i64) -> ()
  call @printComma() : () -> ()
  call @printF16(%bits) : (i16) -> ()
  call @printComma() : () -> ()
  call @printBF16(%bits) : (i16) -> ()
  call @printComma() : () -> ()
  call @printF32(%single) : (f32) -> ()
  call @printComma() : () -> ()
  call @printF64(%double) : (f64) -> ()
  call @printClose() : () -> ()
  call @printString(%text) : (!llvm.ptr) -> ()
  call @printNewline() : () -> ()
  // This one writes to standard error.
  call @printFlops(%double) : (f64) -> ()
  return
}
