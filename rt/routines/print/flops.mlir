llvm.mlir.global private constant @format("%f GFLOPS\0A\00")

func.func @$NAME(%flops: f64) {
  %giga = arith.constant 1.0e9 : f64
  %scaled = arith.divf %flops, %giga : f64
  %format = llvm.mlir.addressof @format : !llvm.ptr
  call @put_f64(%format, %scaled, %scaled) : (!llvm.ptr, f64, f64) -> ()
  return
}
