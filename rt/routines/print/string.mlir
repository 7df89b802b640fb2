llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("%s\00")

func.func @$NAME(%text: !llvm.ptr) {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %printed = llvm.call @printf(%format, %text) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, !llvm.ptr) -> i32
  return
}
