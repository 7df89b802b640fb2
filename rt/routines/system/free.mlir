llvm.func @$FREE(!llvm.ptr)

func.func @$NAME(%block: !llvm.ptr) {
  llvm.call @$FREE(%block) : (!llvm.ptr) -> ()
  return
}
