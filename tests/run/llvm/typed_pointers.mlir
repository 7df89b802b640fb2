// upstream: cannot, because MLIR 18 dropped typed pointers
!pair = !llvm.struct<(i8, array<2xi32>)>

llvm.func @twice(%a: i32) -> i32 {
  %0 = llvm.add %a, %a : i32
  llvm.return %0 : i32
}

func.func @main() {
  %0 = llvm.mlir.constant(0 : i32) : i32
  %1 = llvm.mlir.constant(1 : i32) : i32
  %21 = llvm.mlir.constant(21 : i32) : i32
  %p = llvm.alloca %1 x !pair : (i32) -> !llvm.ptr<!pair>
  %field = llvm.getelementptr %p[%0, %1, %1] : (!llvm.ptr<!pair>, i32, i32, i32) -> !llvm.ptr<i32>
  llvm.store %21, %field : !llvm.ptr<i32>
  %old = llvm.atomicrmw add %field, %1 monotonic : i32
  %pair = llvm.load %p : !llvm.ptr<!pair>
  %new = llvm.extractvalue %pair[1 : index, 1 : index] : !pair
  vector.print %new : i32
  %twice = llvm.mlir.addressof @twice : !llvm.ptr<func<i32 (i32)>>
  %result = llvm.call %twice(%old) : (i32) -> i32
  vector.print %result : i32

  %null = llvm.mlir.null : !llvm.ptr<!pair>
  %end = llvm.getelementptr %null[1] : (!llvm.ptr<!pair>) -> !llvm.ptr<!pair>
  %bytes = llvm.bitcast %end : !llvm.ptr<!pair> to !llvm.ptr<i8>
  %size = llvm.ptrtoint %bytes : !llvm.ptr<i8> to i64
  vector.print %size : i64
  llvm.return
}
