// Lanes of 24 bits lie 3 bytes apart, and an array's elements 4.
func.func @main() {
  %null = llvm.mlir.zero : !llvm.ptr
  %lane = llvm.getelementptr %null[0, 2] : (!llvm.ptr) -> !llvm.ptr, vector<4xi24>
  %element = llvm.getelementptr %null[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<4 x i24>
  %0 = llvm.ptrtoint %lane : !llvm.ptr to i64
  %1 = llvm.ptrtoint %element : !llvm.ptr to i64
  vector.print %0 : i64
  vector.print %1 : i64
  return
}
