// Prints one value with `$FORMAT`, after `$WIDEN` has made it what `printf` expects.
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("$FORMAT\00")

func.func @$NAME(%argument: $ARGUMENT) {
  %value = arith.bitcast %argument : $ARGUMENT to $PART
  %wide = $WIDEN %value : $PART to $WIDE
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %printed = llvm.call @printf(%format, %wide) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, $WIDE) -> i32
  return
}
