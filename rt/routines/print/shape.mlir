llvm.mlir.global private constant @heading("$HEADING\00")
llvm.mlir.global private constant @newline("\0A\00")

func.func private @print(%rank: i64, %descriptor: !llvm.ptr) {
  %heading = llvm.mlir.addressof @heading : !llvm.ptr
  call @put_i64(%heading, %rank, %rank) : (!llvm.ptr, i64, i64) -> ()
  call @metadata(%rank, %descriptor) : (i64, !llvm.ptr) -> ()
  %newline = llvm.mlir.addressof @newline : !llvm.ptr
  call @put_i64(%newline, %rank, %rank) : (!llvm.ptr, i64, i64) -> ()
  return
}
