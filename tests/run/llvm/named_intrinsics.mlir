// Intrinsics that are called by name, and the rarer ones that Clang makes of C's library.

llvm.mlir.global internal @floats(dense<[-1.0e30, -128.5, -0.5, 127.9, 255.0, 3.0e9, 0x7FC00000, 0x7F800000]> : vector<8xf32>) : vector<8xf32>
llvm.mlir.global internal @bytes(dense<[1, 2, 3, 4, 5, 6, 7, 8]> : vector<8xi8>) {alignment = 8} : vector<8xi8>

llvm.func @main() {
  %floats = llvm.mlir.addressof @floats : !llvm.ptr
  %x = llvm.load volatile %floats : !llvm.ptr -> vector<8xf32>
  %s8 = llvm.call_intrinsic "llvm.fptosi.sat.v8i8.v8f32"(%x) : (vector<8xf32>) -> vector<8xi8>
  vector.print %s8 : vector<8xi8>
  %u32 = llvm.call_intrinsic "llvm.fptoui.sat.v8i32.v8f32"(%x) : (vector<8xf32>) -> vector<8xi32>
  %unsigned = llvm.zext %u32 : vector<8xi32> to vector<8xi64>
  vector.print %unsigned : vector<8xi64>
  %lowest = llvm.load volatile %floats : !llvm.ptr -> f32
  %s64 = llvm.call_intrinsic "llvm.fptosi.sat.i64.f32"(%lowest) : (f32) -> i64
  vector.print %s64 : i64
  %half = llvm.mlir.constant(0x7C00 : f16) : f16
  %s32 = llvm.call_intrinsic "llvm.fptosi.sat.i32.f16"(%half) : (f16) -> i32
  vector.print %s32 : i32

  %y = llvm.mlir.constant(dense<[-2.75, 48.0]> : vector<2xf32>) : vector<2xf32>
  %parts = llvm.call_intrinsic "llvm.modf.v2f32"(%y) : (vector<2xf32>) -> !llvm.struct<(vector<2xf32>, vector<2xf32>)>
  %fractions = llvm.extractvalue %parts[0] : !llvm.struct<(vector<2xf32>, vector<2xf32>)>
  vector.print %fractions : vector<2xf32>
  %split = llvm.intr.frexp(%y) : (vector<2xf32>) -> !llvm.struct<(vector<2xf32>, vector<2xi32>)>
  %exponents = llvm.extractvalue %split[1] : !llvm.struct<(vector<2xf32>, vector<2xi32>)>
  vector.print %exponents : vector<2xi32>
  %three = llvm.mlir.constant(3 : i32) : i32
  %nan = llvm.mlir.constant(0x7FF8000000000000 : f64) : f64
  %z = llvm.mlir.constant(1.5 : f64) : f64
  %0 = llvm.intr.ldexp(%z, %three) : (f64, i32) -> f64
  %1 = llvm.call_intrinsic "llvm.maximumnum.f64"(%0, %nan) : (f64, f64) -> f64
  %2 = llvm.call_intrinsic "llvm.minimumnum.f64"(%nan, %1) : (f64, f64) -> f64
  %3 = llvm.call_intrinsic "llvm.canonicalize.f64"(%2) : (f64) -> f64
  vector.print %3 : f64
  %ones = llvm.call_intrinsic "llvm.ctpop.i32"(%three) : (i32) -> i32
  vector.print %ones : i32
  llvm.call_intrinsic "llvm.donothing"() : () -> ()

  %small = llvm.mlir.constant(dense<[3, 40, -40, -32]> : vector<4xi8>) : vector<4xi8>
  %twos = llvm.mlir.constant(dense<2> : vector<4xi8>) : vector<4xi8>
  %signed = llvm.intr.sshl.sat(%small, %twos) : (vector<4xi8>, vector<4xi8>) -> vector<4xi8>
  vector.print %signed : vector<4xi8>
  %shifted = llvm.intr.ushl.sat(%small, %twos) : (vector<4xi8>, vector<4xi8>) -> vector<4xi8>
  vector.print %shifted : vector<4xi8>

  %bytes = llvm.mlir.addressof @bytes : !llvm.ptr
  %fifth = llvm.getelementptr %bytes[5] : (!llvm.ptr) -> !llvm.ptr, i8
  %mask = llvm.mlir.constant(-8 : i64) : i64
  %first = llvm.intr.ptrmask %fifth, %mask : (!llvm.ptr, i64) -> !llvm.ptr
  %nine = llvm.mlir.constant(9 : i8) : i8
  "llvm.intr.memcpy.inline"(%fifth, %first) <{isVolatile = false, len = 2 : i64}> : (!llvm.ptr, !llvm.ptr) -> ()
  "llvm.intr.memset.inline"(%first, %nine) <{isVolatile = false, len = 3 : i64}> : (!llvm.ptr, i8) -> ()
  %all = llvm.load %bytes : !llvm.ptr -> vector<8xi8>
  vector.print %all : vector<8xi8>
  %no = llvm.mlir.constant(false) : i1
  %yes = llvm.mlir.constant(true) : i1
  %null = llvm.mlir.zero : !llvm.ptr
  %size = llvm.call_intrinsic "llvm.objectsize.i64.p0"(%null, %no, %yes, %no) : (!llvm.ptr, i1, i1, i1) -> i64
  vector.print %size : i64
  llvm.return
}
