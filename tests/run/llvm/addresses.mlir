// not for: s390x, because vectors are aligned to only 8 bytes there

!record = !llvm.struct<(i8, array<3 x struct<(i16, f64)>>, vector<3xf32>, i1)>
!tight = !llvm.struct<"tight", packed (i8, i64, i16)>

func.func @show(%p: !llvm.ptr) {
  %0 = llvm.ptrtoint %p : !llvm.ptr to i64
  vector.print %0 : i64
  return
}

func.func @offsets(%p: !llvm.ptr, %i: i64, %negative: i8, %each: vector<2xi32>) {
  %0 = llvm.getelementptr inbounds|nuw %p[%i, 1, %i, 1] : (!llvm.ptr, i64, i64) -> !llvm.ptr, !record
  call @show(%0) : (!llvm.ptr) -> ()
  %1 = llvm.getelementptr %p[-1, 3] : (!llvm.ptr) -> !llvm.ptr, !record
  call @show(%1) : (!llvm.ptr) -> ()
  %2 = llvm.getelementptr %p[0, 2, %i] : (!llvm.ptr, i64) -> !llvm.ptr, !record
  call @show(%2) : (!llvm.ptr) -> ()
  %3 = llvm.getelementptr %p[%negative, 2] : (!llvm.ptr, i8) -> !llvm.ptr, !tight
  call @show(%3) : (!llvm.ptr) -> ()
  %4 = llvm.getelementptr %p[%each, 1] : (!llvm.ptr, vector<2xi32>) -> vector<2x!llvm.ptr>, !tight
  %5 = llvm.ptrtoint %4 : vector<2x!llvm.ptr> to vector<2xi64>
  vector.print %5 : vector<2xi64>
  return
}

func.func @main() {
  %start = llvm.mlir.constant(1000 : index) : i64
  %p = llvm.inttoptr %start : i64 to !llvm.ptr
  %i = llvm.mlir.constant(2 : i64) : i64
  %negative = llvm.mlir.constant(-3 : i8) : i8
  %each = llvm.mlir.constant(dense<[1, -1]> : vector<2xi32>) : vector<2xi32>
  call @offsets(%p, %i, %negative, %each) : (!llvm.ptr, i64, i8, vector<2xi32>) -> ()
  return
}
