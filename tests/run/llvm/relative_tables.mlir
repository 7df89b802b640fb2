// The tables that Clang makes of a `switch` that picks an address.

llvm.mlir.global private constant @bytes("abc")
llvm.mlir.global private constant @table() : !llvm.array<2 x i32> {
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %start = llvm.ptrtoint %table : !llvm.ptr to i64
  %bytes = llvm.mlir.addressof @bytes : !llvm.ptr
  %third = llvm.getelementptr %bytes[2] : (!llvm.ptr) -> !llvm.ptr, i8
  %0 = llvm.ptrtoint %bytes : !llvm.ptr to i64
  %1 = llvm.sub %0, %start : i64
  %2 = llvm.trunc %1 : i64 to i32
  %3 = llvm.ptrtoint %third : !llvm.ptr to i64
  %4 = llvm.sub %3, %start : i64
  %5 = llvm.trunc %4 : i64 to i32
  %6 = llvm.mlir.undef : !llvm.array<2 x i32>
  %7 = llvm.insertvalue %2, %6[0] : !llvm.array<2 x i32>
  %8 = llvm.insertvalue %5, %7[1] : !llvm.array<2 x i32>
  llvm.return %8 : !llvm.array<2 x i32>
}
llvm.mlir.global private constant @numbers(dense<[8, -4, 77]> : tensor<3xi32>) : !llvm.array<3 x i32>

llvm.func @main() {
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %second = llvm.mlir.constant(4 : i32) : i32
  %letter = llvm.call_intrinsic "llvm.load.relative.i32"(%table, %second) : (!llvm.ptr, i32) -> !llvm.ptr
  %c = llvm.load %letter : !llvm.ptr -> i8
  vector.print %c : i8

  // Any other table holds the distances themselves.
  %numbers = llvm.mlir.addressof @numbers : !llvm.ptr
  %first = llvm.mlir.constant(0 : i32) : i32
  %last = llvm.call_intrinsic "llvm.load.relative.i32"(%numbers, %first) : (!llvm.ptr, i32) -> !llvm.ptr
  %n = llvm.load %last : !llvm.ptr -> i32
  vector.print %n : i32
  llvm.return
}
