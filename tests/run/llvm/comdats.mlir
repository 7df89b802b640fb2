// Definitions in comdats, and linkages that matter only between objects.

llvm.comdat @groups {
  llvm.comdat_selector @twice any
  llvm.comdat_selector @kept nodeduplicate
}

llvm.mlir.global linkonce_odr hidden unnamed_addr constant @two(2 : i32) comdat(@groups::@twice) : i32
llvm.mlir.global external @kept(20 : i32) comdat(@groups::@kept) {dso_local} : i32
llvm.mlir.global common @blank(0 : i32) : i32

llvm.func linkonce_odr @twice(%x: i32) -> i32 comdat(@groups::@twice) {
  %address = llvm.mlir.addressof @two : !llvm.ptr
  %two = llvm.load %address : !llvm.ptr -> i32
  %product = llvm.mul %x, %two : i32
  llvm.return %product : i32
}

func.func @main() {
  %kept = llvm.mlir.addressof @kept : !llvm.ptr
  %twenty = llvm.load %kept : !llvm.ptr -> i32
  %forty = llvm.call @twice(%twenty) : (i32) -> i32
  vector.print %forty : i32
  %blank = llvm.mlir.addressof @blank : !llvm.ptr
  %zero = llvm.load %blank : !llvm.ptr -> i32
  vector.print %zero : i32
  return
}
