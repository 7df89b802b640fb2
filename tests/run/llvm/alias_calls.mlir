// upstream: cannot, because a call may name an alias only after MLIR 22.

llvm.func internal @seven() -> i32 {
  %seven = llvm.mlir.constant(7 : i32) : i32
  llvm.return %seven : i32
}

llvm.mlir.alias internal @first : !llvm.func<i32 ()> {
  %seven = llvm.mlir.addressof @seven : !llvm.ptr
  llvm.return %seven : !llvm.ptr
}

llvm.mlir.alias weak @second : !llvm.func<i32 ()> {
  %first = llvm.mlir.addressof @first : !llvm.ptr
  llvm.return %first : !llvm.ptr
}

llvm.func @main() {
  %n = llvm.call @second() : () -> i32
  vector.print %n : i32
  llvm.return
}
