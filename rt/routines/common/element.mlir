// An element is `$COUNT` numbers: one, or the two parts of a complex number.
llvm.mlir.global private constant @element_format("$FORMAT\00")

func.func private @element(%data: !llvm.ptr, %offset: i64) {
  %parts:2 = call @parts(%data, %offset) : (!llvm.ptr, i64) -> ($PART, $PART)
  %a = $WIDEN %parts#0 : $PART to $WIDE
  %b = $WIDEN %parts#1 : $PART to $WIDE
  %format = llvm.mlir.addressof @element_format : !llvm.ptr
  call @put_$WIDE(%format, %a, %b) : (!llvm.ptr, $WIDE, $WIDE) -> ()
  return
}

// The first number and the last, which may be the same one.
func.func private @parts(%data: !llvm.ptr, %offset: i64) -> ($PART, $PART) {
  %count = arith.constant $COUNT : i64
  %1 = arith.constant 1 : i64
  %start = arith.muli %offset, %count : i64
  %end = arith.addi %start, %count : i64
  %last = arith.subi %end, %1 : i64
  %first_at = llvm.getelementptr %data[%start] : (!llvm.ptr, i64) -> !llvm.ptr, $PART
  %last_at = llvm.getelementptr %data[%last] : (!llvm.ptr, i64) -> !llvm.ptr, $PART
  %a = llvm.load %first_at : !llvm.ptr -> $PART
  %b = llvm.load %last_at : !llvm.ptr -> $PART
  return %a, %b : $PART, $PART
}
