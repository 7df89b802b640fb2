// As `to_stdout.mlir`. Each C library has its own name for `stderr`, so these write to descriptor 2.
// A line holds the longest `%f` of an `f64`.
llvm.func @sprintf(!llvm.ptr, !llvm.ptr, ...) -> i32
llvm.func @write(i64, !llvm.ptr, i64) -> i64

func.func private @put_i64(%format: !llvm.ptr, %a: i64, %b: i64) {
  %room = arith.constant 400 : i64
  %line = llvm.alloca %room x i8 : (i64) -> !llvm.ptr
  %length = llvm.call @sprintf(%line, %format, %a, %b) vararg(!llvm.func<i32 (ptr, ptr, ...)>)
      : (!llvm.ptr, !llvm.ptr, i64, i64) -> i32
  call @put_line(%line, %length) : (!llvm.ptr, i32) -> ()
  return
}

func.func private @put_f64(%format: !llvm.ptr, %a: f64, %b: f64) {
  %room = arith.constant 400 : i64
  %line = llvm.alloca %room x i8 : (i64) -> !llvm.ptr
  %length = llvm.call @sprintf(%line, %format, %a, %b) vararg(!llvm.func<i32 (ptr, ptr, ...)>)
      : (!llvm.ptr, !llvm.ptr, f64, f64) -> i32
  call @put_line(%line, %length) : (!llvm.ptr, i32) -> ()
  return
}

func.func private @put_line(%line: !llvm.ptr, %length: i32) {
  %stderr = arith.constant 2 : i64
  %bytes = arith.extsi %length : i32 to i64
  %written = llvm.call @write(%stderr, %line, %bytes) : (i64, !llvm.ptr, i64) -> i64
  return
}
