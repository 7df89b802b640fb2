// Conventions that we do not have.

func.func private @f(!llvm.ptr {llvm.byval = i64}) // error: unsupported: an argument marked `llvm.byval`
// -----
func.func private @f(i64 {llvm.alignstack = 16}) // error: unsupported: an argument marked `llvm.alignstack`
// -----
llvm.func @f(i32, ...) // error: `llvm.byval`
llvm.func @g(%n: i32, %p: !llvm.ptr) {
  llvm.call @f(%n, %p) vararg(!llvm.func<void (i32, ...)>) : (i32, !llvm.ptr {llvm.byval = i64}) -> ()
  llvm.return
}
// -----
func.func private @f() attributes {CConv = #llvm.cconv<ghccc>} // error: unsupported: the calling convention `ghccc`
// -----
func.func @f(%g: () -> ()) {
  call_indirect %g() {CConv = #llvm.cconv<coldcc>} : () -> () // error: unsupported: the calling convention `coldcc`
  return
}
// -----
llvm.func @f() -> (!llvm.struct<(f32, f32, f32)> {llvm.inreg}) // error: unsupported: a vector or aggregate result
// -----
llvm.func @f(!llvm.ptr {llvm.sret = i64}) -> i32 // error: needs no results
// -----
func.func private @f(!llvm.ptr {llvm.sret = i64}) attributes {llvm.emit_c_interface} // error: unsupported: `llvm.sret`
// -----
llvm.func @f() attributes {target_features = #llvm.target_features<["+cx8", "-sse"]>} { // error: the target feature `-sse`
  llvm.return
}
// -----
func.func @f(%m: memref<?xf32>) attributes {llvm.bareptr} { // error: unsupported: `memref<?xf32>` under `llvm.bareptr`
  return
}
// -----
func.func private @f(memref<4xf32>) attributes {llvm.bareptr}
func.func @g() {
  %f = constant @f : (memref<4xf32>) -> () // error: unsupported: the address of a function with `llvm.bareptr`
  return
}
// -----
// Signatures that LLVM's code would pass otherwise, by each way to that code.
// flags: --target x86_64-linux-gnu --cpu x86-64-v3
func.func @f(%v: vector<8xf32>) { // error: takes a register of over 128 bits
  return
}
// -----
// flags: --target x86_64-linux-gnu --cpu x86-64-v3
func.func private @f(%v: vector<8xf32>) attributes {llvm.emit_c_interface} { // error: over 128 bits
  return
}
// -----
// flags: --target x86_64-linux-gnu --cpu x86-64-v3
func.func private @f(vector<8xf32>) attributes {llvm.emit_c_interface} // error: over 128 bits
// -----
// flags: --target x86_64-linux-gnu --cpu x86-64-v3
func.func private @f(%v: vector<8xf32>) {
  return
}
func.func @g() -> ((vector<8xf32>) -> ()) {
  %f = constant @f : (vector<8xf32>) -> () // error: over 128 bits
  return %f : (vector<8xf32>) -> ()
}
// -----
// flags: --target x86_64-linux-gnu --cpu x86-64-v3
llvm.func internal @f(%v: vector<8xf32>) {
  llvm.return
}
llvm.mlir.global @table() : !llvm.ptr {
  %f = llvm.mlir.addressof @f : !llvm.ptr // error: over 128 bits
  llvm.return %f : !llvm.ptr
}
// -----
// flags: --target x86_64-linux-gnu --cpu x86-64-v3
llvm.func @g(%f: !llvm.ptr, %p: !llvm.ptr) {
  %v = llvm.load %p : !llvm.ptr -> vector<8xf32>
  llvm.call %f(%v) : !llvm.ptr, (vector<8xf32>) -> () // error: over 128 bits
  llvm.return
}
// -----
// flags: --target x86_64-linux-gnu
llvm.func @f(%v: vector<8xf32>) attributes {target_cpu = "haswell"} { // error: own target CPU or features
  llvm.return
}
// -----
// flags: --target x86_64-linux-gnu
llvm.func fastcc @f(%v: !llvm.array<3 x f32>) -> !llvm.array<3 x f32> { // error: under `fastcc`
  llvm.return %v : !llvm.array<3 x f32>
}
// -----
// flags: --target riscv64-linux-gnu
llvm.func fastcc @f(%v: !llvm.array<9 x i64>) { // error: under `fastcc`
  llvm.return
}
// -----
// flags: --target s390x-linux-gnu
func.func @f(%v: vector<8x4xf32>, %mask: vector<4xi1>) { // error: a short vector of odd lanes on the stack
  return
}
