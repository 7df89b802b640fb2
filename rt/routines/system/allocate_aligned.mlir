llvm.func @$ALLOCATE(i64, i64) -> !llvm.ptr

func.func @$NAME(%alignment: i64, %bytes: i64) -> !llvm.ptr {
  // Some C libraries take only an alignment of a pointer or more, and only whole multiples of it.
  %least = arith.constant 8 : i64
  %align = arith.maxui %alignment, %least : i64
  %units = arith.ceildivui %bytes, %align : i64
  %size = arith.muli %units, %align : i64
  %block = llvm.call @$ALLOCATE($OPERANDS) : (i64, i64) -> !llvm.ptr
  return %block : !llvm.ptr
}
