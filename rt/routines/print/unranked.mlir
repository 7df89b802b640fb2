func.func @$NAME(%unranked: !llvm.ptr) {
  %rank, %descriptor = call @unranked(%unranked) : (!llvm.ptr) -> (i64, !llvm.ptr)
  call @print(%rank, %descriptor) : (i64, !llvm.ptr) -> ()
  return
}
