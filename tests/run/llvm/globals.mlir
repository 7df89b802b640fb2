!grid = !llvm.array<2 x array<2 x i16>>
!entry = !llvm.struct<(i8, ptr, array<2 x vector<3xf32>>, vector<4xi1>, ptr)>

llvm.mlir.global constant @grid(dense<[[1, 2], [3, -4]]> : tensor<2x2xi16>) {alignment = 32 : i64} : !grid
llvm.mlir.global weak @half(0.5 : f64) : f64
llvm.mlir.global private @fields([7 : i8, 2.5 : f32]) : !llvm.struct<(i8, f32)>

// Larger than any value can be.
llvm.mlir.global internal @zeros() : !llvm.array<1000000 x i32> {
  %0 = llvm.mlir.zero : !llvm.array<1000000 x i32>
  llvm.return %0 : !llvm.array<1000000 x i32>
}

llvm.mlir.global internal constant @entry() : !entry {
  %grid = llvm.mlir.addressof @grid : !llvm.ptr
  %corner = llvm.getelementptr %grid[0, 1, 1] : (!llvm.ptr) -> !llvm.ptr, !grid
  %rows = llvm.mlir.constant(dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : vector<2x3xf32>) : !llvm.array<2 x vector<3xf32>>
  %truths = llvm.mlir.constant(dense<[true, false, true, true]> : vector<4xi1>) : vector<4xi1>
  %null = llvm.mlir.zero : !llvm.ptr
  %0 = llvm.mlir.undef : !entry
  %1 = llvm.insertvalue %corner, %0[1] : !entry
  %2 = llvm.insertvalue %rows, %1[2] : !entry
  %3 = llvm.insertvalue %truths, %2[3] : !entry
  %4 = llvm.insertvalue %grid, %3[4] : !entry
  %5 = llvm.insertvalue %null, %4[4] : !entry
  llvm.return %5 : !entry
}

func.func @main() {
  %entry_at = llvm.mlir.addressof @entry : !llvm.ptr
  %entry = llvm.load %entry_at : !llvm.ptr -> !entry
  %corner = llvm.extractvalue %entry[1] : !entry
  %0 = llvm.load %corner : !llvm.ptr -> i16
  vector.print %0 : i16
  %1 = llvm.extractvalue %entry[2, 1] : !entry
  vector.print %1 : vector<3xf32>
  %2 = llvm.extractvalue %entry[3] : !entry
  vector.print %2 : vector<4xi1>
  %replaced = llvm.extractvalue %entry[4] : !entry
  %3 = llvm.ptrtoint %replaced : !llvm.ptr to i64
  vector.print %3 : i64

  %half = llvm.mlir.addressof @half : !llvm.ptr
  %4 = llvm.load %half : !llvm.ptr -> f64
  vector.print %4 : f64
  %fields = llvm.mlir.addressof @fields : !llvm.ptr
  %second = llvm.getelementptr %fields[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, f32)>
  %5 = llvm.load %second : !llvm.ptr -> f32
  vector.print %5 : f32
  %zeros = llvm.mlir.addressof @zeros : !llvm.ptr
  %last = llvm.getelementptr %zeros[999999] : (!llvm.ptr) -> !llvm.ptr, i32
  %6 = llvm.load %last : !llvm.ptr -> i32
  vector.print %6 : i32

  %text = llvm.mlir.constant("ab") : !llvm.array<2 x i8>
  %7 = llvm.extractvalue %text[1] : !llvm.array<2 x i8>
  vector.print %7 : i8
  %complex = llvm.mlir.constant([1.0 : f32, -2.0 : f32]) : !llvm.struct<(f32, f32)>
  %8 = llvm.extractvalue %complex[1] : !llvm.struct<(f32, f32)>
  vector.print %8 : f32
  return
}
