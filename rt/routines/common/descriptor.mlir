// A ranked descriptor is two pointers, then numbers: the offset, each size and each stride.
func.func private @data(%descriptor: !llvm.ptr) -> !llvm.ptr {
  %at = llvm.getelementptr %descriptor[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  %data = llvm.load %at : !llvm.ptr -> !llvm.ptr
  return %data : !llvm.ptr
}

func.func private @number(%descriptor: !llvm.ptr, %position: i64) -> i64 {
  %numbers = llvm.getelementptr %descriptor[2] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  %at = llvm.getelementptr %numbers[%position] : (!llvm.ptr, i64) -> !llvm.ptr, $INDEX
  %stored = llvm.load %at : !llvm.ptr -> $INDEX
  %index = arith.index_cast %stored : $INDEX to index
  %number = arith.index_cast %index : index to i64
  return %number : i64
}

// An unranked one is the rank and the address of a ranked one.
func.func private @unranked(%unranked: !llvm.ptr) -> (i64, !llvm.ptr) {
  %stored = llvm.load %unranked : !llvm.ptr -> $INDEX
  %index = arith.index_cast %stored : $INDEX to index
  %rank = arith.index_cast %index : index to i64
  %descriptor = call @data(%unranked) : (!llvm.ptr) -> !llvm.ptr
  return %rank, %descriptor : i64, !llvm.ptr
}
