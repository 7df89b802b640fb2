func.func @$NAME(%actual: !llvm.ptr, %expected: !llvm.ptr) -> i64 {
  %a:2 = call @unranked(%actual) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %b:2 = call @unranked(%expected) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %errors = call @verify(%a#0, %a#1, %b#0, %b#1) : (i64, !llvm.ptr, i64, !llvm.ptr) -> i64
  return %errors : i64
}
