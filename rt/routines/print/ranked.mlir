func.func @$NAME(%descriptor: !llvm.ptr) {
  %rank = arith.constant $RANK : i64
  call @print(%rank, %descriptor) : (i64, !llvm.ptr) -> ()
  return
}
