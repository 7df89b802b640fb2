// The `_mlir_ciface_` routines that print each type of element.
func.func private @printMemrefI8(memref<*xi8>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeI8(memref<*xi8>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dI8(memref<4xi8>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI16(memref<*xi16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI32(memref<*xi32>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeI32(memref<*xi32>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dI32(memref<4xi32>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI64(memref<*xi64>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeI64(memref<*xi64>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dI64(memref<4xi64>) attributes {llvm.emit_c_interface}
func.func private @printMemrefInd(memref<*xindex>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeInd(memref<*xindex>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dInd(memref<4xindex>) attributes {llvm.emit_c_interface}
func.func private @printMemrefF16(memref<*xf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefBF16(memref<*xbf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dF32(memref<4xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemrefF64(memref<*xf64>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeF64(memref<*xf64>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dF64(memref<4xf64>) attributes {llvm.emit_c_interface}
func.func private @printMemrefC32(memref<*xcomplex<f32>>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeC32(memref<*xcomplex<f32>>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dC32(memref<4xcomplex<f32>>) attributes {llvm.emit_c_interface}
func.func private @printMemrefC64(memref<*xcomplex<f64>>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeC64(memref<*xcomplex<f64>>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dC64(memref<4xcomplex<f64>>) attributes {llvm.emit_c_interface}

memref.global @i8 : memref<2x2xi8> = dense<[[65, 66], [67, 68]]>
memref.global @i16 : memref<2x2xi16> = dense<[[1, -2], [300, 4]]>
memref.global @i32 : memref<2x2xi32> = dense<[[1, -2], [70000, 4]]>
memref.global @i64 : memref<2x2xi64> = dense<[[1, -2], [5000000000, 4]]>
memref.global @ind : memref<2x2xindex> = dense<[[1, 2], [3, -1]]>
memref.global @f16 : memref<2x2xf16> = dense<[[1.5, -2.0], [0.1, 0x7C00]]>
memref.global @bf16 : memref<2x2xbf16> = dense<[[1.5, -2.0], [0.1, 1.0e30]]>
memref.global @f32 : memref<2x2xf32> = dense<[[1.5, -0.0], [1.0e-7, 1234567.0]]>
memref.global @f64 : memref<2x2xf64> = dense<[[1.5, -2.0], [1.0e300, 0.1]]>
memref.global @c32 : memref<2x2xcomplex<f32>> = dense<[[(1.0, 2.0), (3.0, -4.5)], [(0.0, 0.0), (7.0, 8.0)]]>
memref.global @c64 : memref<2x2xcomplex<f64>> = dense<[[(1.0, 2.0), (3.0, -4.5)], [(0.0, 0.0), (7.0, 8.0)]]>

func.func @main() {
  %i8 = memref.get_global @i8 : memref<2x2xi8>
  %any_i8 = memref.cast %i8 : memref<2x2xi8> to memref<*xi8>
  call @printMemrefI8(%any_i8) : (memref<*xi8>) -> ()
  call @printMemrefShapeI8(%any_i8) : (memref<*xi8>) -> ()
  %row_i8 = memref.collapse_shape %i8 [[0, 1]] : memref<2x2xi8> into memref<4xi8>
  call @printMemref1dI8(%row_i8) : (memref<4xi8>) -> ()

  %i16 = memref.get_global @i16 : memref<2x2xi16>
  %any_i16 = memref.cast %i16 : memref<2x2xi16> to memref<*xi16>
  call @printMemrefI16(%any_i16) : (memref<*xi16>) -> ()

  %i32 = memref.get_global @i32 : memref<2x2xi32>
  %any_i32 = memref.cast %i32 : memref<2x2xi32> to memref<*xi32>
  call @printMemrefI32(%any_i32) : (memref<*xi32>) -> ()
  call @printMemrefShapeI32(%any_i32) : (memref<*xi32>) -> ()
  %row_i32 = memref.collapse_shape %i32 [[0, 1]] : memref<2x2xi32> into memref<4xi32>
  call @printMemref1dI32(%row_i32) : (memref<4xi32>) -> ()

  %i64 = memref.get_global @i64 : memref<2x2xi64>
  %any_i64 = memref.cast %i64 : memref<2x2xi64> to memref<*xi64>
  call @printMemrefI64(%any_i64) : (memref<*xi64>) -> ()
  call @printMemrefShapeI64(%any_i64) : (memref<*xi64>) -> ()
  %row_i64 = memref.collapse_shape %i64 [[0, 1]] : memref<2x2xi64> into memref<4xi64>
  call @printMemref1dI64(%row_i64) : (memref<4xi64>) -> ()

  %ind = memref.get_global @ind : memref<2x2xindex>
  %any_ind = memref.cast %ind : memref<2x2xindex> to memref<*xindex>
  call @printMemrefInd(%any_ind) : (memref<*xindex>) -> ()
  call @printMemrefShapeInd(%any_ind) : (memref<*xindex>) -> ()
  %row_ind = memref.collapse_shape %ind [[0, 1]] : memref<2x2xindex> into memref<4xindex>
  call @printMemref1dInd(%row_ind) : (memref<4xindex>) -> ()

  %f16 = memref.get_global @f16 : memref<2x2xf16>
  %any_f16 = memref.cast %f16 : memref<2x2xf16> to memref<*xf16>
  call @printMemrefF16(%any_f16) : (memref<*xf16>) -> ()

  %bf16 = memref.get_global @bf16 : memref<2x2xbf16>
  %any_bf16 = memref.cast %bf16 : memref<2x2xbf16> to memref<*xbf16>
  call @printMemrefBF16(%any_bf16) : (memref<*xbf16>) -> ()

  %f32 = memref.get_global @f32 : memref<2x2xf32>
  %any_f32 = memref.cast %f32 : memref<2x2xf32> to memref<*xf32>
  call @printMemrefF32(%any_f32) : (memref<*xf32>) -> ()
  call @printMemrefShapeF32(%any_f32) : (memref<*xf32>) -> ()
  %row_f32 = memref.collapse_shape %f32 [[0, 1]] : memref<2x2xf32> into memref<4xf32>
  call @printMemref1dF32(%row_f32) : (memref<4xf32>) -> ()

  %f64 = memref.get_global @f64 : memref<2x2xf64>
  %any_f64 = memref.cast %f64 : memref<2x2xf64> to memref<*xf64>
  call @printMemrefF64(%any_f64) : (memref<*xf64>) -> ()
  call @printMemrefShapeF64(%any_f64) : (memref<*xf64>) -> ()
  %row_f64 = memref.collapse_shape %f64 [[0, 1]] : memref<2x2xf64> into memref<4xf64>
  call @printMemref1dF64(%row_f64) : (memref<4xf64>) -> ()

  %c32 = memref.get_global @c32 : memref<2x2xcomplex<f32>>
  %any_c32 = memref.cast %c32 : memref<2x2xcomplex<f32>> to memref<*xcomplex<f32>>
  call @printMemrefC32(%any_c32) : (memref<*xcomplex<f32>>) -> ()
  call @printMemrefShapeC32(%any_c32) : (memref<*xcomplex<f32>>) -> ()
  %row_c32 = memref.collapse_shape %c32 [[0, 1]] : memref<2x2xcomplex<f32>> into memref<4xcomplex<f32>>
  call @printMemref1dC32(%row_c32) : (memref<4xcomplex<f32>>) -> ()

  %c64 = memref.get_global @c64 : memref<2x2xcomplex<f64>>
  %any_c64 = memref.cast %c64 : memref<2x2xcomplex<f64>> to memref<*xcomplex<f64>>
  call @printMemrefC64(%any_c64) : (memref<*xcomplex<f64>>) -> ()
  call @printMemrefShapeC64(%any_c64) : (memref<*xcomplex<f64>>) -> ()
  %row_c64 = memref.collapse_shape %c64 [[0, 1]] : memref<2x2xcomplex<f64>> into memref<4xcomplex<f64>>
  call @printMemref1dC64(%row_c64) : (memref<4xcomplex<f64>>) -> ()
  return
}
