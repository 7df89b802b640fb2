// The routines that take the fields of an unranked descriptor. Those that verify take one rank for two.
!unranked = !llvm.struct<(i64, ptr)>

func.func private @printMemrefI32(memref<*xi32>)
func.func private @verifyMemRefI32(i64, !llvm.ptr, !llvm.ptr) -> i64
func.func private @printMemrefI64(memref<*xi64>)
func.func private @printMemrefInd(memref<*xindex>)
func.func private @verifyMemRefInd(i64, !llvm.ptr, !llvm.ptr) -> i64
func.func private @printMemrefF32(memref<*xf32>)
func.func private @verifyMemRefF32(i64, !llvm.ptr, !llvm.ptr) -> i64
func.func private @printMemrefF64(memref<*xf64>)
func.func private @verifyMemRefF64(i64, !llvm.ptr, !llvm.ptr) -> i64
func.func private @printMemrefC32(memref<*xcomplex<f32>>)
func.func private @verifyMemRefC32(i64, !llvm.ptr, !llvm.ptr) -> i64
func.func private @printMemrefC64(memref<*xcomplex<f64>>)
func.func private @verifyMemRefC64(i64, !llvm.ptr, !llvm.ptr) -> i64

memref.global @i32 : memref<2x2xi32> = dense<[[1, -2], [70000, 4]]>
memref.global @other_i32 : memref<2x2xi32> = dense<1>
memref.global @i64 : memref<2x2xi64> = dense<[[1, -2], [5000000000, 4]]>
memref.global @ind : memref<2x2xindex> = dense<[[1, 2], [3, -1]]>
memref.global @other_ind : memref<2x2xindex> = dense<1>
memref.global @f32 : memref<2x2xf32> = dense<[[1.5, -0.0], [1.0e-7, 1234567.0]]>
memref.global @other_f32 : memref<2x2xf32> = dense<1.5>
memref.global @f64 : memref<2x2xf64> = dense<[[1.5, -2.0], [1.0e300, 0.1]]>
memref.global @other_f64 : memref<2x2xf64> = dense<1.5>
memref.global @c32 : memref<2x2xcomplex<f32>> = dense<[[(1.0, 2.0), (3.0, -4.5)], [(0.0, 0.0), (7.0, 8.0)]]>
memref.global @other_c32 : memref<2x2xcomplex<f32>> = dense<(7.0, 8.0)>
memref.global @c64 : memref<2x2xcomplex<f64>> = dense<[[(1.0, 2.0), (3.0, -4.5)], [(0.0, 0.0), (7.0, 8.0)]]>
memref.global @other_c64 : memref<2x2xcomplex<f64>> = dense<(7.0, 8.0)>

func.func @main() {
  %rank = arith.constant 2 : i64
  %i32 = memref.get_global @i32 : memref<2x2xi32>
  %any_i32 = memref.cast %i32 : memref<2x2xi32> to memref<*xi32>
  call @printMemrefI32(%any_i32) : (memref<*xi32>) -> ()
  %other_i32 = memref.get_global @other_i32 : memref<2x2xi32>
  %any_other_i32 = memref.cast %other_i32 : memref<2x2xi32> to memref<*xi32>
  %pair_i32 = builtin.unrealized_conversion_cast %any_i32 : memref<*xi32> to !unranked
  %at_i32 = llvm.extractvalue %pair_i32[1] : !unranked
  %pair_other_i32 = builtin.unrealized_conversion_cast %any_other_i32 : memref<*xi32> to !unranked
  %at_other_i32 = llvm.extractvalue %pair_other_i32[1] : !unranked
  %errors_i32 = call @verifyMemRefI32(%rank, %at_i32, %at_other_i32) : (i64, !llvm.ptr, !llvm.ptr) -> i64
  vector.print %errors_i32 : i64

  %i64 = memref.get_global @i64 : memref<2x2xi64>
  %any_i64 = memref.cast %i64 : memref<2x2xi64> to memref<*xi64>
  call @printMemrefI64(%any_i64) : (memref<*xi64>) -> ()

  %ind = memref.get_global @ind : memref<2x2xindex>
  %any_ind = memref.cast %ind : memref<2x2xindex> to memref<*xindex>
  call @printMemrefInd(%any_ind) : (memref<*xindex>) -> ()
  %other_ind = memref.get_global @other_ind : memref<2x2xindex>
  %any_other_ind = memref.cast %other_ind : memref<2x2xindex> to memref<*xindex>
  %pair_ind = builtin.unrealized_conversion_cast %any_ind : memref<*xindex> to !unranked
  %at_ind = llvm.extractvalue %pair_ind[1] : !unranked
  %pair_other_ind = builtin.unrealized_conversion_cast %any_other_ind : memref<*xindex> to !unranked
  %at_other_ind = llvm.extractvalue %pair_other_ind[1] : !unranked
  %errors_ind = call @verifyMemRefInd(%rank, %at_ind, %at_other_ind) : (i64, !llvm.ptr, !llvm.ptr) -> i64
  vector.print %errors_ind : i64

  %f32 = memref.get_global @f32 : memref<2x2xf32>
  %any_f32 = memref.cast %f32 : memref<2x2xf32> to memref<*xf32>
  call @printMemrefF32(%any_f32) : (memref<*xf32>) -> ()
  %other_f32 = memref.get_global @other_f32 : memref<2x2xf32>
  %any_other_f32 = memref.cast %other_f32 : memref<2x2xf32> to memref<*xf32>
  %pair_f32 = builtin.unrealized_conversion_cast %any_f32 : memref<*xf32> to !unranked
  %at_f32 = llvm.extractvalue %pair_f32[1] : !unranked
  %pair_other_f32 = builtin.unrealized_conversion_cast %any_other_f32 : memref<*xf32> to !unranked
  %at_other_f32 = llvm.extractvalue %pair_other_f32[1] : !unranked
  %errors_f32 = call @verifyMemRefF32(%rank, %at_f32, %at_other_f32) : (i64, !llvm.ptr, !llvm.ptr) -> i64
  vector.print %errors_f32 : i64

  %f64 = memref.get_global @f64 : memref<2x2xf64>
  %any_f64 = memref.cast %f64 : memref<2x2xf64> to memref<*xf64>
  call @printMemrefF64(%any_f64) : (memref<*xf64>) -> ()
  %other_f64 = memref.get_global @other_f64 : memref<2x2xf64>
  %any_other_f64 = memref.cast %other_f64 : memref<2x2xf64> to memref<*xf64>
  %pair_f64 = builtin.unrealized_conversion_cast %any_f64 : memref<*xf64> to !unranked
  %at_f64 = llvm.extractvalue %pair_f64[1] : !unranked
  %pair_other_f64 = builtin.unrealized_conversion_cast %any_other_f64 : memref<*xf64> to !unranked
  %at_other_f64 = llvm.extractvalue %pair_other_f64[1] : !unranked
  %errors_f64 = call @verifyMemRefF64(%rank, %at_f64, %at_other_f64) : (i64, !llvm.ptr, !llvm.ptr) -> i64
  vector.print %errors_f64 : i64

  %c32 = memref.get_global @c32 : memref<2x2xcomplex<f32>>
  %any_c32 = memref.cast %c32 : memref<2x2xcomplex<f32>> to memref<*xcomplex<f32>>
  call @printMemrefC32(%any_c32) : (memref<*xcomplex<f32>>) -> ()
  %other_c32 = memref.get_global @other_c32 : memref<2x2xcomplex<f32>>
  %any_other_c32 = memref.cast %other_c32 : memref<2x2xcomplex<f32>> to memref<*xcomplex<f32>>
  %pair_c32 = builtin.unrealized_conversion_cast %any_c32 : memref<*xcomplex<f32>> to !unranked
  %at_c32 = llvm.extractvalue %pair_c32[1] : !unranked
  %pair_other_c32 = builtin.unrealized_conversion_cast %any_other_c32 : memref<*xcomplex<f32>> to !unranked
  %at_other_c32 = llvm.extractvalue %pair_other_c32[1] : !unranked
  %errors_c32 = call @verifyMemRefC32(%rank, %at_c32, %at_other_c32) : (i64, !llvm.ptr, !llvm.ptr) -> i64
  vector.print %errors_c32 : i64

  %c64 = memref.get_global @c64 : memref<2x2xcomplex<f64>>
  %any_c64 = memref.cast %c64 : memref<2x2xcomplex<f64>> to memref<*xcomplex<f64>>
  call @printMemrefC64(%any_c64) : (memref<*xcomplex<f64>>) -> ()
  %other_c64 = memref.get_global @other_c64 : memref<2x2xcomplex<f64>>
  %any_other_c64 = memref.cast %other_c64 : memref<2x2xcomplex<f64>> to memref<*xcomplex<f64>>
  %pair_c64 = builtin.unrealized_conversion_cast %any_c64 : memref<*xcomplex<f64>> to !unranked
  %at_c64 = llvm.extractvalue %pair_c64[1] : !unranked
  %pair_other_c64 = builtin.unrealized_conversion_cast %any_other_c64 : memref<*xcomplex<f64>> to !unranked
  %at_other_c64 = llvm.extractvalue %pair_other_c64[1] : !unranked
  %errors_c64 = call @verifyMemRefC64(%rank, %at_c64, %at_other_c64) : (i64, !llvm.ptr, !llvm.ptr) -> i64
  vector.print %errors_c64 : i64
  return
}
