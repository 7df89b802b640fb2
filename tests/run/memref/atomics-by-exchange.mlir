// upstream: cannot, because LLVM has no atomic product, and none of less than a byte
func.func @main() {
  %c1 = arith.constant 1 : index

  %i64 = memref.alloca() : memref<2xi64>
  %i64_first = arith.constant -6 : i64
  memref.store %i64_first, %i64[%c1] : memref<2xi64>
  %i64_muli = arith.constant 7 : i64
  %before_i64_muli = memref.atomic_rmw muli %i64_muli, %i64[%c1] : (i64, memref<2xi64>) -> i64
  vector.print %before_i64_muli : i64
  %i64_last = memref.load %i64[%c1] : memref<2xi64>
  vector.print %i64_last : i64

  %f64 = memref.alloca() : memref<2xf64>
  %f64_first = arith.constant 1.5 : f64
  memref.store %f64_first, %f64[%c1] : memref<2xf64>
  %f64_mulf = arith.constant 3.0 : f64
  %before_f64_mulf = memref.atomic_rmw mulf %f64_mulf, %f64[%c1] : (f64, memref<2xf64>) -> f64
  vector.print %before_f64_mulf : f64
  %f64_last = memref.load %f64[%c1] : memref<2xf64>
  vector.print %f64_last : f64

  %f16 = memref.alloca() : memref<2xf16>
  %f16_first = arith.constant 1.5 : f16
  memref.store %f16_first, %f16[%c1] : memref<2xf16>
  %f16_addf = arith.constant 0.25 : f16
  %before_f16_addf = memref.atomic_rmw addf %f16_addf, %f16[%c1] : (f16, memref<2xf16>) -> f16
  vector.print %before_f16_addf : f16
  %f16_assign = arith.constant 3.0 : f16
  %before_f16_assign = memref.atomic_rmw assign %f16_assign, %f16[%c1] : (f16, memref<2xf16>) -> f16
  vector.print %before_f16_assign : f16
  %f16_last = memref.load %f16[%c1] : memref<2xf16>
  vector.print %f16_last : f16

  %i4 = memref.alloca() : memref<2xi4>
  %i4_first = arith.constant 7 : i4
  memref.store %i4_first, %i4[%c1] : memref<2xi4>
  %i4_addi = arith.constant 2 : i4
  %before_i4_addi = memref.atomic_rmw addi %i4_addi, %i4[%c1] : (i4, memref<2xi4>) -> i4
  vector.print %before_i4_addi : i4
  %i4_maxs = arith.constant 1 : i4
  %before_i4_maxs = memref.atomic_rmw maxs %i4_maxs, %i4[%c1] : (i4, memref<2xi4>) -> i4
  vector.print %before_i4_maxs : i4
  %i4_last = memref.load %i4[%c1] : memref<2xi4>
  vector.print %i4_last : i4
  return
}
