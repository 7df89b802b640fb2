llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @mark("$MARK\00")

func.func @$NAME() {
  %mark = llvm.mlir.addressof @mark : !llvm.ptr
  %printed = llvm.call @printf(%mark) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
  return
}
