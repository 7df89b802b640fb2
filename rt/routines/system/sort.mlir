func.func private @qsort(!llvm.ptr, i64, i64, (!llvm.ptr, !llvm.ptr) -> i64)

func.func @$NAME(%count: index, %descriptor: !llvm.ptr) {
  %0 = arith.constant 0 : i64
  %cell = arith.constant $BYTES : i64
  %data = call @data(%descriptor) : (!llvm.ptr) -> !llvm.ptr
  %offset = call @number(%descriptor, %0) : (!llvm.ptr, i64) -> i64
  %start = llvm.getelementptr %data[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, $PART
  %length = arith.index_cast %count : index to i64
  %order = func.constant @order : (!llvm.ptr, !llvm.ptr) -> i64
  call @qsort(%start, %length, %cell, %order) : (!llvm.ptr, i64, i64, (!llvm.ptr, !llvm.ptr) -> i64) -> ()
  return
}

// The result fills its register, since some targets expect an `int` to.
func.func private @order(%left: !llvm.ptr, %right: !llvm.ptr) -> i64 {
  %a = llvm.load %left : !llvm.ptr -> $PART
  %b = llvm.load %right : !llvm.ptr -> $PART
  %is_before = $LESS, %a, %b : $PART
  %is_after = $LESS, %b, %a : $PART
  %before = arith.extui %is_before : i1 to i64
  %after = arith.extui %is_after : i1 to i64
  %order = arith.subi %after, %before : i64
  return %order : i64
}
