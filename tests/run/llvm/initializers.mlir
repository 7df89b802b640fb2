!pair = !llvm.struct<(i32, i32)>
!pairs = !llvm.array<3 x !pair>

// Aggregates that other ops read, and members that are written more than once.
llvm.mlir.global internal @pairs() : !pairs {
  %yes = llvm.mlir.constant(true) : i1
  %seven = llvm.mlir.constant(7 : i32) : i32
  %nine = llvm.mlir.constant(9 : i32) : i32
  %zeros = llvm.mlir.zero : !pair
  %left = llvm.insertvalue %seven, %zeros[0] : !pair
  %chosen = llvm.select %yes, %left, %zeros : i1, !pair
  %taken = llvm.extractvalue %left[0] : !pair
  %right = llvm.insertvalue %taken, %zeros[1] : !pair
  %0 = llvm.mlir.undef : !pairs
  %1 = llvm.insertvalue %chosen, %0[0] : !pairs
  %2 = llvm.insertvalue %right, %1[1] : !pairs
  %3 = llvm.insertvalue %nine, %2[1, 0] : !pairs
  %4 = llvm.insertvalue %right, %3[1] : !pairs
  %5 = llvm.insertvalue %right, %4[2] : !pairs
  %6 = llvm.insertvalue %nine, %5[2, 0] : !pairs
  llvm.return %6 : !pairs
}

func.func @main() {
  %at = llvm.mlir.addressof @pairs : !llvm.ptr
  %all = llvm.load %at {alignment = 4 : i64} : !llvm.ptr -> vector<6xi32>
  vector.print %all : vector<6xi32>
  return
}
