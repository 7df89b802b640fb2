llvm.func @f()
llvm.mlir.global_ctors ctors = [@f], priorities = [], data = [] // error: lists of one length
// -----
llvm.mlir.global_dtors dtors = [@f], priorities = [1 : i32], data = [#llvm.zero] // error: which is not defined
// -----
func.func private @f()
llvm.mlir.global_ctors ctors = [@f], priorities = [1 : i32], data = [#llvm.zero] // error: needs an `llvm.func`
// -----
llvm.mlir.alias @a : i32 { // error: leads to itself
  %0 = llvm.mlir.addressof @a : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
// -----
llvm.mlir.global @g(0 : i32) : i32
llvm.mlir.alias weak @a : i32 { // error: unsupported: a weak alias
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
// -----
llvm.mlir.global external @g() : i32
llvm.mlir.alias @a : i32 { // error: unsupported: exporting an alias
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
// -----
llvm.func @f() {
  llvm.module_flags [] // error: belongs directly in a module
  llvm.return
}
// -----
llvm.func @f(%x: i32) {
  llvm.intr.dbg.declare #llvm.di_local_variable<name = "x"> = %x : i32 // error: needs an `!llvm.ptr`
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.load %p : !llvm.ptr -> f80 // error: unsupported: the type `f80`
  llvm.return
}
// -----
llvm.mlir.global @g(1.5 : f80) : f80 // error: unsupported: the type `f80`
// -----
llvm.func @f(%p: !llvm.ptr {llvm.byval = i64}) { // error: `llvm.byval` to or from another object
  llvm.return
}
// -----
llvm.func @f() {
  llvm.call_intrinsic "llvm.x86.sse2.pause"() : () -> () // error: unsupported: the intrinsic `llvm.x86.sse2.pause`
  llvm.return
}
// -----
llvm.func @f() {
  llvm.call_intrinsic "trap"() : () -> () // error: starts with `llvm.`
  llvm.return
}
// -----
llvm.func @f(%x: i32) {
  %0 = llvm.call_intrinsic "llvm.fptosi.sat.i32.f32"(%x) : (i32) -> i32 // error: `llvm.call_intrinsic`
  llvm.return
}
// -----
llvm.func @f(%x: f32) {
  %0 = llvm.intr.frexp(%x) : (f32) -> !llvm.struct<(f32, f32)> // error: an integer for each
  llvm.return
}
// -----
llvm.func @f(%x: f32) {
  %0 = llvm.intr.ldexp(%x, %x) : (f32, f32) -> f32 // error: as its exponent
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr, %m: i32) {
  %0 = llvm.intr.ptrmask %p, %m : (!llvm.ptr, i32) -> !llvm.ptr // error: needs `i64`
  llvm.return
}
// -----
llvm.mlir.global private constant @bytes("abc")
llvm.mlir.global private constant @table() : !llvm.array<2 x i32> {
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %start = llvm.ptrtoint %table : !llvm.ptr to i64
  %bytes = llvm.mlir.addressof @bytes : !llvm.ptr
  %third = llvm.getelementptr %bytes[2] : (!llvm.ptr) -> !llvm.ptr, i8
  %0 = llvm.ptrtoint %bytes : !llvm.ptr to i64
  %1 = llvm.sub %0, %start : i64
  %2 = llvm.trunc %1 : i64 to i32
  %3 = llvm.ptrtoint %third : !llvm.ptr to i64
  %4 = llvm.sub %3, %start : i64
  %5 = llvm.trunc %4 : i64 to i32
  %6 = llvm.mlir.undef : !llvm.array<2 x i32>
  %7 = llvm.insertvalue %2, %6[0] : !llvm.array<2 x i32>
  %8 = llvm.insertvalue %5, %7[1] : !llvm.array<2 x i32>
  llvm.return %8 : !llvm.array<2 x i32>
}
llvm.func @f() -> i32 {
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %entry = llvm.load %table : !llvm.ptr -> i32 // error: unsupported: this use of a table of relative addresses
  llvm.return %entry : i32
}
