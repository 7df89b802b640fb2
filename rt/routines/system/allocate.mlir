llvm.func @malloc(i64) -> !llvm.ptr

func.func @$NAME(%bytes: i64) -> !llvm.ptr {
  %block = llvm.call @malloc(%bytes) : (i64) -> !llvm.ptr
  return %block : !llvm.ptr
}
