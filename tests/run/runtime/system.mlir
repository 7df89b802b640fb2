func.func private @rtclock() -> f64
func.func private @nanoTime() -> i64 attributes {llvm.emit_c_interface}
func.func private @mlirAlloc(i64) -> !llvm.ptr
func.func private @mlirFree(!llvm.ptr)
func.func private @mlirAlignedAlloc(i64, i64) -> !llvm.ptr
func.func private @mlirAlignedFree(!llvm.ptr)
func.func private @memrefCopy(i64, !llvm.ptr, !llvm.ptr)
func.func private @stdSortI64(index, memref<4xi64>) attributes {llvm.emit_c_interface}
func.func private @stdSortF32(index, memref<4xf32>) attributes {llvm.emit_c_interface}
func.func private @stdSortF64(index, memref<4xf64>) attributes {llvm.emit_c_interface}

memref.global @i64 : memref<4xi64> = dense<[5, -7, 2, -9]>
memref.global @f32 : memref<4xf32> = dense<[5.0, -7.0, 2.5, -9.0]>
memref.global @f64 : memref<4xf64> = dense<[5.0, -7.0, 2.5, -9.0]>
memref.global @square : memref<2x2xi16> = dense<[[1, 2], [3, 4]]>

// Both clocks count from 1970.
func.func @clocks() {
  %seconds = call @rtclock() : () -> f64
  %nanoseconds = call @nanoTime() : () -> i64
  %later = arith.sitofp %nanoseconds : i64 to f64
  %ratio = arith.divf %later, %seconds : f64
  %rounded = arith.truncf %ratio : f64 to bf16
  vector.print %rounded : bf16
  return
}

// Only the first three are sorted.
func.func @sorts() {
  %0 = arith.constant 0 : index
  %3 = arith.constant 3 : index
  %i64 = memref.get_global @i64 : memref<4xi64>
  %f32 = memref.get_global @f32 : memref<4xf32>
  %f64 = memref.get_global @f64 : memref<4xf64>
  call @stdSortI64(%3, %i64) : (index, memref<4xi64>) -> ()
  call @stdSortF32(%3, %f32) : (index, memref<4xf32>) -> ()
  call @stdSortF64(%3, %f64) : (index, memref<4xf64>) -> ()
  %a = vector.load %i64[%0] : memref<4xi64>, vector<4xi64>
  %b = vector.load %f32[%0] : memref<4xf32>, vector<4xf32>
  %c = vector.load %f64[%0] : memref<4xf64>, vector<4xf64>
  vector.print %a : vector<4xi64>
  vector.print %b : vector<4xf32>
  vector.print %c : vector<4xf64>
  return
}

func.func @put(%any: memref<*xi16>, %at: !llvm.ptr) {
  %pair = builtin.unrealized_conversion_cast %any : memref<*xi16> to !llvm.struct<(i64, ptr)>
  llvm.store %pair, %at : !llvm.struct<(i64, ptr)>, !llvm.ptr
  return
}

func.func @copies() {
  %cell = arith.constant 2 : i64
  %bytes = arith.constant 16 : i64
  %page = arith.constant 4096 : i64
  %from = call @mlirAlloc(%bytes) : (i64) -> !llvm.ptr
  %to = call @mlirAlignedAlloc(%page, %bytes) : (i64, i64) -> !llvm.ptr
  %within_page = llvm.ptrtoint %to : !llvm.ptr to i12
  vector.print %within_page : i12

  %square = memref.get_global @square : memref<2x2xi16>
  %turned = memref.transpose %square (i, j) -> (j, i) : memref<2x2xi16> to memref<2x2xi16, strided<[1, 2]>>
  %copy = memref.alloca() : memref<2x2xi16>
  %source = memref.cast %turned : memref<2x2xi16, strided<[1, 2]>> to memref<*xi16>
  %target = memref.cast %copy : memref<2x2xi16> to memref<*xi16>
  call @put(%source, %from) : (memref<*xi16>, !llvm.ptr) -> ()
  call @put(%target, %to) : (memref<*xi16>, !llvm.ptr) -> ()
  call @memrefCopy(%cell, %from, %to) : (i64, !llvm.ptr, !llvm.ptr) -> ()
  %0 = arith.constant 0 : index
  %row = memref.collapse_shape %copy [[0, 1]] : memref<2x2xi16> into memref<4xi16>
  %all = vector.load %row[%0] : memref<4xi16>, vector<4xi16>
  vector.print %all : vector<4xi16>
  call @mlirFree(%from) : (!llvm.ptr) -> ()
  call @mlirAlignedFree(%to) : (!llvm.ptr) -> ()
  return
}

func.func @main() {
  call @clocks() : () -> ()
  call @sorts() : () -> ()
  call @copies() : () -> ()
  return
}
