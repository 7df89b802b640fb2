// The corners of each platform's convention. `calling.c` is the other side.

memref.global @counts : memref<3xi32> = dense<[1, 256, 65536]>
memref.global @from_c : memref<i64>
memref.global "private" constant @halves : memref<2xf64> = dense<"0x000000000000E03F000000000000F83F">

func.func @bump(%i: index) -> f64 {
  %counts = memref.get_global @counts : memref<3xi32>
  %from_c = memref.get_global @from_c : memref<i64>
  %halves = memref.get_global @halves : memref<2xf64>
  %wide = memref.load %from_c[] : memref<i64>
  %step = arith.trunci %wide : i64 to i32
  %old = memref.atomic_rmw addi %step, %counts[%i] : (i32, memref<3xi32>) -> i32
  %half = memref.load %halves[%i] : memref<2xf64>
  return %half : f64
}

// More floats than any target has registers for, with integer registers to spare.
func.func private @c_weigh(f64, f64, f64, f64, f64, f64, f64, f64, f32, i64, f64) -> f64

func.func @reverse_floats(%a: f64, %b: f64, %c: f64, %d: f64, %e: f64, %f: f64, %g: f64, %h: f64,
                          %i: f32, %n: i64, %j: f64) -> f64 {
  %weight = call @c_weigh(%j, %h, %g, %f, %e, %d, %c, %b, %i, %n, %a)
      : (f64, f64, f64, f64, f64, f64, f64, f64, f32, i64, f64) -> f64
  return %weight : f64
}

func.func private @c_narrow(i8 {llvm.signext}, i16 {llvm.zeroext}, i1 {llvm.zeroext}, i32 {llvm.signext}) -> i64

func.func @narrow(%bits: i64) -> (i8 {llvm.signext}) {
  %a = arith.trunci %bits : i64 to i8
  %b = arith.trunci %bits : i64 to i16
  %c = arith.trunci %bits : i64 to i1
  %d = arith.trunci %bits : i64 to i32
  %sum = call @c_narrow(%a, %b, %c, %d) : (i8, i16, i1, i32) -> i64
  %low = arith.trunci %sum : i64 to i8
  return %low : i8
}

// Results for the x87 stack, or for a hidden pointer.
func.func @spread(%x: f64, %y: f32) -> (f64, f32, f32, f64) attributes {llvm.emit_c_interface} {
  %minus_x = arith.negf %x : f64
  %minus_y = arith.negf %y : f32
  return %x, %y, %minus_y, %minus_x : f64, f32, f32, f64
}

func.func @address_of_narrow() -> ((i64) -> i8) {
  %address = constant @narrow : (i64) -> i8
  return %address : (i64) -> i8
}

llvm.mlir.global internal constant @pairs(
    "%d %.1f %d %.1f %d %.1f %d %.1f %d %.1f %d %.1f %d %.1f %d %.1f %d %.1f %d %.1f %s\0A\00")
llvm.mlir.global internal constant @end("end\00")
llvm.mlir.global internal constant @plain("plain\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32

// Variadic arguments of both kinds overflow into the stack.
func.func @print(%n0: i32, %x0: f64) {
  %n1 = arith.addi %n0, %n0 : i32
  %n2 = arith.addi %n1, %n0 : i32
  %n3 = arith.addi %n2, %n0 : i32
  %n4 = arith.addi %n3, %n0 : i32
  %n5 = arith.addi %n4, %n0 : i32
  %n6 = arith.addi %n5, %n0 : i32
  %n7 = arith.addi %n6, %n0 : i32
  %n8 = arith.addi %n7, %n0 : i32
  %n9 = arith.addi %n8, %n0 : i32
  %one = arith.constant 1.0 : f64
  %x1 = arith.addf %x0, %one : f64
  %x2 = arith.addf %x1, %one : f64
  %x3 = arith.addf %x2, %one : f64
  %x4 = arith.addf %x3, %one : f64
  %x5 = arith.addf %x4, %one : f64
  %x6 = arith.addf %x5, %one : f64
  %x7 = arith.addf %x6, %one : f64
  %x8 = arith.addf %x7, %one : f64
  %x9 = arith.addf %x8, %one : f64
  %pairs = llvm.mlir.addressof @pairs : !llvm.ptr
  %end = llvm.mlir.addressof @end : !llvm.ptr
  %plain = llvm.mlir.addressof @plain : !llvm.ptr
  %many = llvm.call @printf(%pairs, %n0, %x0, %n1, %x1, %n2, %x2, %n3, %x3, %n4, %x4, %n5, %x5, %n6, %x6, %n7, %x7,
                            %n8, %x8, %n9, %x9, %end) vararg(!llvm.func<i32 (ptr, ...)>)
      : (!llvm.ptr, i32, f64, i32, f64, i32, f64, i32, f64, i32, f64, i32, f64, i32, f64, i32, f64, i32, f64,
         i32, f64, !llvm.ptr) -> i32
  %none = llvm.call @printf(%plain) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr) -> i32
  return
}

// A frame of many pages, with a slot that is aligned further than the stack is.
func.func private @c_inspect(index) -> i64

func.func @large_frame(%x: f64) -> f64 {
  %buffer = memref.alloca() {alignment = 512} : memref<300000xi8>
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<300000xi8> -> index
  %verdict = call @c_inspect(%address) : (index) -> i64
  %float = arith.sitofp %verdict : i64 to f64
  %sum = arith.addf %float, %x : f64
  return %sum : f64
}

// Needs every float register, and so those that a callee must preserve.
func.func @crowd(%cells: !llvm.ptr) {
  %old = llvm.load %cells {alignment = 8} : !llvm.ptr -> vector<80xf64>
  %new = arith.addf %old, %old : vector<80xf64>
  llvm.store %new, %cells {alignment = 8} : vector<80xf64>, !llvm.ptr
  return
}
