// A vector that is padded to 16 bytes is aligned to them, also on s390x, where a full one is aligned to 8.

func.func @main() {
  %null = llvm.mlir.zero : !llvm.ptr
  %field = llvm.getelementptr %null[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, vector<3xf32>)>
  %offset = llvm.ptrtoint %field : !llvm.ptr to i64
  vector.print %offset : i64
  return
}
