// Two objects are made of this, with 1 and 2 for NUMBER.

llvm.func @note(i32)

llvm.mlir.global_ctors ctors = [@late, @early], priorities = [65535 : i32, 30NUMBER : i32], data = [#llvm.zero, #llvm.zero]
llvm.mlir.global_dtors dtors = [@late, @early], priorities = [65535 : i32, 30NUMBER : i32], data = [#llvm.zero, #llvm.zero]

llvm.func internal @early() {
  %number = llvm.mlir.constant(NUMBER : i32) : i32
  llvm.call @note(%number) : (i32) -> ()
  llvm.return
}

llvm.func internal @late() {
  %nine = llvm.mlir.constant(9 : i32) : i32
  llvm.call @note(%nine) : (i32) -> ()
  llvm.return
}

llvm.mlir.alias external @againNUMBER : !llvm.func<void ()> {
  %early = llvm.mlir.addressof @early : !llvm.ptr
  llvm.return %early : !llvm.ptr
}

llvm.mlir.global internal @own(NUMBER : i32) : i32
llvm.mlir.alias external @sharedNUMBER : i32 {
  %own = llvm.mlir.addressof @own : !llvm.ptr
  llvm.return %own : !llvm.ptr
}

llvm.func @readNUMBER() -> i32 {
  %own = llvm.mlir.addressof @own : !llvm.ptr
  %value = llvm.load %own : !llvm.ptr -> i32
  llvm.return %value : i32
}

llvm.mlir.global internal constant @stamp("stamp NUMBER")
llvm.mlir.global appending @llvm.used() {section = "llvm.metadata"} : !llvm.array<1 x ptr> {
  %stamp = llvm.mlir.addressof @stamp : !llvm.ptr
  %none = llvm.mlir.undef : !llvm.array<1 x ptr>
  %list = llvm.insertvalue %stamp, %none[0] : !llvm.array<1 x ptr>
  llvm.return %list : !llvm.array<1 x ptr>
}
