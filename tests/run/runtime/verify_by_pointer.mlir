// Each pair of buffers agrees in one element.
func.func private @verifyMemRefI8(memref<*xi8>, memref<*xi8>) -> i64 attributes {llvm.emit_c_interface}
func.func private @verifyMemRefI16(memref<*xi16>, memref<*xi16>) -> i64 attributes {llvm.emit_c_interface}
func.func private @verifyMemRefI32(memref<*xi32>, memref<*xi32>) -> i64 attributes {llvm.emit_c_interface}
func.func private @verifyMemRefI64(memref<*xi64>, memref<*xi64>) -> i64 attributes {llvm.emit_c_interface}
func.func private @verifyMemRefInd(memref<*xindex>, memref<*xindex>) -> i64 attributes {llvm.emit_c_interface}
func.func private @verifyMemRefF16(memref<*xf16>, memref<*xf16>) -> i64 attributes {llvm.emit_c_interface}
func.func private @verifyMemRefBF16(memref<*xbf16>, memref<*xbf16>) -> i64 attributes {llvm.emit_c_interface}
func.func private @verifyMemRefF32(memref<*xf32>, memref<*xf32>) -> i64 attributes {llvm.emit_c_interface}
func.func private @verifyMemRefF64(memref<*xf64>, memref<*xf64>) -> i64 attributes {llvm.emit_c_interface}
func.func private @verifyMemRefC32(memref<*xcomplex<f32>>, memref<*xcomplex<f32>>) -> i64 attributes {llvm.emit_c_interface}
func.func private @verifyMemRefC64(memref<*xcomplex<f64>>, memref<*xcomplex<f64>>) -> i64 attributes {llvm.emit_c_interface}

memref.global @i8 : memref<2x2xi8> = dense<[[65, 66], [67, 68]]>
memref.global @other_i8 : memref<2x2xi8> = dense<65>
memref.global @i16 : memref<2x2xi16> = dense<[[1, -2], [300, 4]]>
memref.global @other_i16 : memref<2x2xi16> = dense<1>
memref.global @i32 : memref<2x2xi32> = dense<[[1, -2], [70000, 4]]>
memref.global @other_i32 : memref<2x2xi32> = dense<1>
memref.global @i64 : memref<2x2xi64> = dense<[[1, -2], [5000000000, 4]]>
memref.global @other_i64 : memref<2x2xi64> = dense<1>
memref.global @ind : memref<2x2xindex> = dense<[[1, 2], [3, -1]]>
memref.global @other_ind : memref<2x2xindex> = dense<1>
memref.global @f16 : memref<2x2xf16> = dense<[[1.5, -2.0], [0.1, 0x7C00]]>
memref.global @other_f16 : memref<2x2xf16> = dense<1.5>
memref.global @bf16 : memref<2x2xbf16> = dense<[[1.5, -2.0], [0.1, 1.0e30]]>
memref.global @other_bf16 : memref<2x2xbf16> = dense<1.5>
memref.global @f32 : memref<2x2xf32> = dense<[[1.5, -0.0], [1.0e-7, 1234567.0]]>
memref.global @other_f32 : memref<2x2xf32> = dense<1.5>
memref.global @f64 : memref<2x2xf64> = dense<[[1.5, -2.0], [1.0e300, 0.1]]>
memref.global @other_f64 : memref<2x2xf64> = dense<1.5>
memref.global @c32 : memref<2x2xcomplex<f32>> = dense<[[(1.0, 2.0), (3.0, -4.5)], [(0.0, 0.0), (7.0, 8.0)]]>
memref.global @other_c32 : memref<2x2xcomplex<f32>> = dense<(7.0, 8.0)>
memref.global @c64 : memref<2x2xcomplex<f64>> = dense<[[(1.0, 2.0), (3.0, -4.5)], [(0.0, 0.0), (7.0, 8.0)]]>
memref.global @other_c64 : memref<2x2xcomplex<f64>> = dense<(7.0, 8.0)>

func.func @main() {
  %i8 = memref.get_global @i8 : memref<2x2xi8>
  %any_i8 = memref.cast %i8 : memref<2x2xi8> to memref<*xi8>
  %other_i8 = memref.get_global @other_i8 : memref<2x2xi8>
  %any_other_i8 = memref.cast %other_i8 : memref<2x2xi8> to memref<*xi8>
  %errors_i8 = call @verifyMemRefI8(%any_i8, %any_other_i8) : (memref<*xi8>, memref<*xi8>) -> i64
  vector.print %errors_i8 : i64

  %i16 = memref.get_global @i16 : memref<2x2xi16>
  %any_i16 = memref.cast %i16 : memref<2x2xi16> to memref<*xi16>
  %other_i16 = memref.get_global @other_i16 : memref<2x2xi16>
  %any_other_i16 = memref.cast %other_i16 : memref<2x2xi16> to memref<*xi16>
  %errors_i16 = call @verifyMemRefI16(%any_i16, %any_other_i16) : (memref<*xi16>, memref<*xi16>) -> i64
  vector.print %errors_i16 : i64

  %i32 = memref.get_global @i32 : memref<2x2xi32>
  %any_i32 = memref.cast %i32 : memref<2x2xi32> to memref<*xi32>
  %other_i32 = memref.get_global @other_i32 : memref<2x2xi32>
  %any_other_i32 = memref.cast %other_i32 : memref<2x2xi32> to memref<*xi32>
  %errors_i32 = call @verifyMemRefI32(%any_i32, %any_other_i32) : (memref<*xi32>, memref<*xi32>) -> i64
  vector.print %errors_i32 : i64

  %i64 = memref.get_global @i64 : memref<2x2xi64>
  %any_i64 = memref.cast %i64 : memref<2x2xi64> to memref<*xi64>
  %other_i64 = memref.get_global @other_i64 : memref<2x2xi64>
  %any_other_i64 = memref.cast %other_i64 : memref<2x2xi64> to memref<*xi64>
  %errors_i64 = call @verifyMemRefI64(%any_i64, %any_other_i64) : (memref<*xi64>, memref<*xi64>) -> i64
  vector.print %errors_i64 : i64

  %ind = memref.get_global @ind : memref<2x2xindex>
  %any_ind = memref.cast %ind : memref<2x2xindex> to memref<*xindex>
  %other_ind = memref.get_global @other_ind : memref<2x2xindex>
  %any_other_ind = memref.cast %other_ind : memref<2x2xindex> to memref<*xindex>
  %errors_ind = call @verifyMemRefInd(%any_ind, %any_other_ind) : (memref<*xindex>, memref<*xindex>) -> i64
  vector.print %errors_ind : i64

  %f16 = memref.get_global @f16 : memref<2x2xf16>
  %any_f16 = memref.cast %f16 : memref<2x2xf16> to memref<*xf16>
  %other_f16 = memref.get_global @other_f16 : memref<2x2xf16>
  %any_other_f16 = memref.cast %other_f16 : memref<2x2xf16> to memref<*xf16>
  %errors_f16 = call @verifyMemRefF16(%any_f16, %any_other_f16) : (memref<*xf16>, memref<*xf16>) -> i64
  vector.print %errors_f16 : i64

  %bf16 = memref.get_global @bf16 : memref<2x2xbf16>
  %any_bf16 = memref.cast %bf16 : memref<2x2xbf16> to memref<*xbf16>
  %other_bf16 = memref.get_global @other_bf16 : memref<2x2xbf16>
  %any_other_bf16 = memref.cast %other_bf16 : memref<2x2xbf16> to memref<*xbf16>
  %errors_bf16 = call @verifyMemRefBF16(%any_bf16, %any_other_bf16) : (memref<*xbf16>, memref<*xbf16>) -> i64
  vector.print %errors_bf16 : i64

  %f32 = memref.get_global @f32 : memref<2x2xf32>
  %any_f32 = memref.cast %f32 : memref<2x2xf32> to memref<*xf32>
  %other_f32 = memref.get_global @other_f32 : memref<2x2xf32>
  %any_other_f32 = memref.cast %other_f32 : memref<2x2xf32> to memref<*xf32>
  %errors_f32 = call @verifyMemRefF32(%any_f32, %any_other_f32) : (memref<*xf32>, memref<*xf32>) -> i64
  vector.print %errors_f32 : i64

  %f64 = memref.get_global @f64 : memref<2x2xf64>
  %any_f64 = memref.cast %f64 : memref<2x2xf64> to memref<*xf64>
  %other_f64 = memref.get_global @other_f64 : memref<2x2xf64>
  %any_other_f64 = memref.cast %other_f64 : memref<2x2xf64> to memref<*xf64>
  %errors_f64 = call @verifyMemRefF64(%any_f64, %any_other_f64) : (memref<*xf64>, memref<*xf64>) -> i64
  vector.print %errors_f64 : i64

  %c32 = memref.get_global @c32 : memref<2x2xcomplex<f32>>
  %any_c32 = memref.cast %c32 : memref<2x2xcomplex<f32>> to memref<*xcomplex<f32>>
  %other_c32 = memref.get_global @other_c32 : memref<2x2xcomplex<f32>>
  %any_other_c32 = memref.cast %other_c32 : memref<2x2xcomplex<f32>> to memref<*xcomplex<f32>>
  %errors_c32 = call @verifyMemRefC32(%any_c32, %any_other_c32) : (memref<*xcomplex<f32>>, memref<*xcomplex<f32>>) -> i64
  vector.print %errors_c32 : i64

  %c64 = memref.get_global @c64 : memref<2x2xcomplex<f64>>
  %any_c64 = memref.cast %c64 : memref<2x2xcomplex<f64>> to memref<*xcomplex<f64>>
  %other_c64 = memref.get_global @other_c64 : memref<2x2xcomplex<f64>>
  %any_other_c64 = memref.cast %other_c64 : memref<2x2xcomplex<f64>> to memref<*xcomplex<f64>>
  %errors_c64 = call @verifyMemRefC64(%any_c64, %any_other_c64) : (memref<*xcomplex<f64>>, memref<*xcomplex<f64>>) -> i64
  vector.print %errors_c64 : i64
  return
}
