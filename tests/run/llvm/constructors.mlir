// upstream: cannot, because its runner does not order destructors by priority.

llvm.mlir.global_ctors ctors = [@say_3, @say_2, @say_1, @say_4, @say_0], priorities = [65535 : i32, 1000 : i32, 200 : i32, 65535 : i32, 101 : i32],
    data = [#llvm.zero, #llvm.zero, @own, #llvm.zero, @environ]
llvm.mlir.global_dtors dtors = [@say_1, @say_3, @say_2, @say_4], priorities = [200 : i32, 65535 : i32, 1000 : i32, 65535 : i32],
    data = [#llvm.zero, #llvm.zero, #llvm.zero, #llvm.zero]

llvm.mlir.global internal @own(0 : i32) : i32
// What serves another object's symbol does not run.
llvm.mlir.global external @environ() : !llvm.ptr

llvm.func internal @say_0() {
  %n = llvm.mlir.constant(0 : i32) : i32
  vector.print %n : i32
  llvm.return
}

llvm.func internal @say_1() {
  %n = llvm.mlir.constant(1 : i32) : i32
  vector.print %n : i32
  llvm.return
}

llvm.func internal @say_2() {
  %n = llvm.mlir.constant(2 : i32) : i32
  vector.print %n : i32
  llvm.return
}

llvm.func internal @say_3() {
  %n = llvm.mlir.constant(3 : i32) : i32
  vector.print %n : i32
  llvm.return
}

llvm.func internal @say_4() {
  %n = llvm.mlir.constant(4 : i32) : i32
  vector.print %n : i32
  llvm.return
}

llvm.func @main() {
  llvm.call @say_0() : () -> ()
  llvm.return
}
