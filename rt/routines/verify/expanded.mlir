func.func @$NAME(%index: index, %actual: !llvm.ptr, %expected: !llvm.ptr) -> i64 {
  %rank = arith.index_cast %index : index to i64
  %errors = call @verify(%rank, %actual, %rank, %expected) : (i64, !llvm.ptr, i64, !llvm.ptr) -> i64
  return %errors : i64
}
