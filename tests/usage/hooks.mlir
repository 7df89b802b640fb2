// Each function notes the number of its turn.

llvm.func @note(i32)
llvm.func @exit(i32)
llvm.func @atexit(!llvm.ptr) -> i32
llvm.func @__cxa_atexit(!llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
llvm.mlir.global external hidden @__dso_handle() : i8
llvm.mlir.global internal constant @four(4 : i32) : i32

llvm.mlir.global_ctors ctors = [@second, @first], priorities = [65535 : i32, 200 : i32], data = [#llvm.zero, #llvm.zero]
llvm.mlir.global_dtors dtors = [@sixth, @seventh], priorities = [65535 : i32, 200 : i32], data = [#llvm.zero, #llvm.zero]

llvm.func internal @first() {
  %step = llvm.mlir.constant(1 : i32) : i32
  llvm.call @note(%step) : (i32) -> ()
  llvm.return
}

llvm.func internal @second() {
  %step = llvm.mlir.constant(2 : i32) : i32
  llvm.call @note(%step) : (i32) -> ()
  llvm.return
}

llvm.func internal @fifth() {
  %step = llvm.mlir.constant(5 : i32) : i32
  llvm.call @note(%step) : (i32) -> ()
  llvm.return
}

llvm.func internal @sixth() {
  %step = llvm.mlir.constant(6 : i32) : i32
  llvm.call @note(%step) : (i32) -> ()
  llvm.return
}

llvm.func internal @seventh() {
  %step = llvm.mlir.constant(7 : i32) : i32
  llvm.call @note(%step) : (i32) -> ()
  llvm.return
}

llvm.func internal @fourth(%argument: !llvm.ptr) {
  %step = llvm.load %argument : !llvm.ptr -> i32
  llvm.call @note(%step) : (i32) -> ()
  llvm.return
}

llvm.func @stay() {
  %step = llvm.mlir.constant(3 : i32) : i32
  llvm.call @note(%step) : (i32) -> ()
  %fifth = llvm.mlir.addressof @fifth : !llvm.ptr
  %0 = llvm.call @atexit(%fifth) : (!llvm.ptr) -> i32
  %fourth = llvm.mlir.addressof @fourth : !llvm.ptr
  %four = llvm.mlir.addressof @four : !llvm.ptr
  %library = llvm.mlir.addressof @__dso_handle : !llvm.ptr
  %1 = llvm.call @__cxa_atexit(%fourth, %four, %library) : (!llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
  llvm.return
}

llvm.func @leave() {
  llvm.call @stay() : () -> ()
  %status = llvm.mlir.constant(3 : i32) : i32
  llvm.call @exit(%status) : (i32) -> ()
  llvm.return
}
