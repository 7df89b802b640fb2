func.func @$NAME(%state: !llvm.ptr, %most: i64) -> i64 {
  %number = call @uniform(%state, %most) : (!llvm.ptr, i64) -> i64
  return %number : i64
}
