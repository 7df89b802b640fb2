func.func @f(%a: f32) {
  %0 = "arith.addf"(%a, %a) <{saturating = 1 : i32}> : (f32, f32) -> f32 // error: unsupported: the property `saturating` of `arith.addf`
  return
}

// -----
func.func @f(%m: memref<f32>) {
  %0 = memref.load %m[] {memref.volatile} : memref<f32> // error: unsupported: the attribute `memref.volatile` on `memref.load`
  return
}

// -----
func.func private @f() attributes {llvm.naked} // error: unsupported: the attribute `llvm.naked` on `func.func`

// -----
llvm.func @f(!llvm.ptr {llvm.swiftself}) // error: unsupported: the attribute `llvm.swiftself` on an argument of `llvm.func`

// -----
func.func private @f() -> (i32 {func.pinned}) // error: unsupported: the attribute `func.pinned` on a result of `func.func`

// -----
llvm.func @g(i32)
llvm.func @f(%a: i32) {
  llvm.call @g(%a) : (i32 {llvm.swifterror}) -> () // error: on an argument of `llvm.call`
  llvm.return
}

// -----
"func.func"() <{sym_name = "f", sym_visibility = "private", function_type = (i8) -> (), arg_attrs = [1]}> ({}) : () -> () // error: needs a list of dictionaries

// -----
llvm.func @f() attributes {instrument_function_entry = "mcount"} // error: unsupported: the attribute `instrument_function_entry`

// -----
func.func private @f() attributes {passthrough = ["nounwind", "naked"]} // error: unsupported: `naked` in a function's `passthrough`

// -----
llvm.func @f() attributes {passthrough = [["use-soft-float", "true"]]} // error: unsupported: `use-soft-float`

// -----
llvm.mlir.global @g(0 : i32) {target_specific_attrs = [["bss-section", ".mine"]]} : i32 // error: unsupported: the attribute `target_specific_attrs`

// -----
func.func private @f(tensor<4xf32> {bufferization.access = "read-write"}) // error: unsupported: a declared function whose `bufferization.access` writes

// -----
func.func @f(%t: tensor<2x3xf32> {bufferization.buffer_layout = affine_map<(i, j) -> (j * 2 + i)>}) { // error: unsupported: a `bufferization.buffer_layout`
  return
}

// -----
func.func @f(%a: f32) {
  %0 = spirv.FConvert %a {fp_rounding_mode = #spirv.fp_rounding_mode<RTZ>} : f32 to f16 // error: unsupported: an `fp_rounding_mode` other than RTE
  return
}

// -----
module attributes {llvm.module_asm = ["nop"]} {} // error: unsupported: the attribute `llvm.module_asm`

// -----
module attributes {llvm.dependent_libraries = ["z"]} {} // error: unsupported: the attribute `llvm.dependent_libraries`

// -----
module attributes {llvm.target_triple = "i686-unknown-linux-gnu"} {} // error: unsupported: a module for `i686-unknown-linux-gnu`

// -----
module attributes {llvm.target = #llvm.target<triple = "nvptx64-nvidia-cuda", chip = "sm_80">} {} // error: a module for `nvptx64-nvidia-cuda`

// -----
// flags: --target x86_64-linux-gnu
module attributes {llvm.data_layout = "E-m:e"} {} // error: unsupported: `E` in the module's `llvm.data_layout`

// -----
// flags: --target s390x-linux-gnu
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little">} {} // error: `dlti.endianness` in the module's `dlti.dl_spec`

// -----
module attributes {llvm.data_layout = "p:32:32"} {} // error: `p:32:32` in the module's `llvm.data_layout`, which is not as the target has it

// -----
module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<3> = dense<32> : vector<4xi64>>} { // error: unsupported: `!llvm.ptr<3>`
  func.func private @f(memref<4xf32, 3>)
}

// -----
module attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<[32, 64]> : vector<2xi64>>} { // error: unsupported: `i64`
  llvm.mlir.global external @g() : !llvm.struct<(i32, i64)>
}

// -----
module attributes {llvm.data_layout = "i16:32"} { // error: unsupported: `i16:32`
  func.func private @f(memref<4xi16>)
}

// -----
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.bits_in_a_byte" = 9>} {} // error: unsupported: `dlti.bits_in_a_byte`

// -----
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 16>} { // error: unsupported: an `index` of 16 bits
  func.func private @f()
}

// -----
func.func private @f()
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} { // error: unsupported: an `index` of 32 bits, after one of 64
  func.func private @g()
}

// -----
// flags: --target x86_64-linux-gnu
llvm.func @canary(%p: !llvm.ptr<257>) -> i64 { // error: unsupported: `!llvm.ptr<257>`
  %0 = llvm.load %p : !llvm.ptr<257> -> i64
  llvm.return %0 : i64
}

// -----

func.func @f(%p: !llvm.ptr) {
  %0 = llvm.load %p <alignment = 4, novel> : !llvm.ptr -> i32 // error: unsupported: the property `novel`
  return
}

// -----

llvm.func @setjmp(!llvm.ptr) -> i32 attributes {returns_twice} // error: unsupported: the attribute `returns_twice`

// -----

module <{dlti = #dlti.dl_spec<index = 32>}> { // error: unsupported: a data layout as the attribute `dlti`
}

// -----

llvm.mlir.global thread_local(localexec) @g(1 : i32) : i32 // error: unsupported: a global that is local to a thread

// -----

llvm.mlir.global @g(1 : i32) {tls_mode = 1} : i32 // error: unsupported: a global that is local to a thread
