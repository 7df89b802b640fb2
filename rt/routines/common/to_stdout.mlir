// `printf` with a fixed number of arguments, of which the format may use fewer.
llvm.func @printf(!llvm.ptr, ...) -> i32

func.func private @put_i64(%format: !llvm.ptr, %a: i64, %b: i64) {
  %printed = llvm.call @printf(%format, %a, %b) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64, i64) -> i32
  return
}

func.func private @put_f64(%format: !llvm.ptr, %a: f64, %b: f64) {
  %printed = llvm.call @printf(%format, %a, %b) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, f64, f64) -> i32
  return
}
