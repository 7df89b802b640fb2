func.func @$NAME(%index: index, %descriptor: !llvm.ptr) {
  %rank = arith.index_cast %index : index to i64
  call @print(%rank, %descriptor) : (i64, !llvm.ptr) -> ()
  return
}
