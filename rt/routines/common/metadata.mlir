llvm.mlir.global private constant @base("base@ = %#llx rank = %lld\00")
llvm.mlir.global private constant @offset(" offset = %lld sizes = [\00")
llvm.mlir.global private constant @between("] strides = [\00")
llvm.mlir.global private constant @close("]\00")
llvm.mlir.global private constant @first("%lld\00")
llvm.mlir.global private constant @later(", %lld\00")

func.func private @metadata(%rank: i64, %descriptor: !llvm.ptr) {
  %0 = arith.constant 0 : i64
  %1 = arith.constant 1 : i64
  %data = call @data(%descriptor) : (!llvm.ptr) -> !llvm.ptr
  %address = llvm.ptrtoint %data : !llvm.ptr to i64
  %base = llvm.mlir.addressof @base : !llvm.ptr
  call @put_i64(%base, %address, %rank) : (!llvm.ptr, i64, i64) -> ()
  %offset = call @number(%descriptor, %0) : (!llvm.ptr, i64) -> i64
  %offset_format = llvm.mlir.addressof @offset : !llvm.ptr
  call @put_i64(%offset_format, %offset, %0) : (!llvm.ptr, i64, i64) -> ()
  %between = llvm.mlir.addressof @between : !llvm.ptr
  call @list(%descriptor, %1, %rank, %between) : (!llvm.ptr, i64, i64, !llvm.ptr) -> ()
  %strides = arith.addi %rank, %1 : i64
  %close = llvm.mlir.addressof @close : !llvm.ptr
  call @list(%descriptor, %strides, %rank, %close) : (!llvm.ptr, i64, i64, !llvm.ptr) -> ()
  return
}

func.func private @list(%descriptor: !llvm.ptr, %start: i64, %count: i64, %ending: !llvm.ptr) {
  %1 = arith.constant 1 : i64
  %first = llvm.mlir.addressof @first : !llvm.ptr
  %later = llvm.mlir.addressof @later : !llvm.ptr
  %end = arith.addi %start, %count : i64
  %last = scf.for %position = %start to %end step %1 iter_args(%format = %first) -> !llvm.ptr : i64 {
    %number = func.call @number(%descriptor, %position) : (!llvm.ptr, i64) -> i64
    func.call @put_i64(%format, %number, %1) : (!llvm.ptr, i64, i64) -> ()
    scf.yield %later : !llvm.ptr
  }
  call @put_i64(%ending, %1, %1) : (!llvm.ptr, i64, i64) -> ()
  return
}
