// Attributes that change how a function is called. `marks.c` is the other side.

!window = memref<2x2xf32, strided<[4, 1], offset: 1>>

func.func private @c_second_row(memref<8xf32>) -> memref<4xf32> attributes {llvm.bareptr}

// As upstream, a bare declaration has no wrapper to call.
func.func private @c_first(memref<4xf32>) -> f32 attributes {llvm.bareptr, llvm.emit_c_interface}

func.func @corner(%cells: !window, %scale: f32) -> f32 attributes {llvm.bareptr, llvm.emit_c_interface} {
  %one = arith.constant 1 : index
  %cell = memref.load %cells[%one, %one] : !window
  %scaled = arith.mulf %cell, %scale : f32
  return %scaled : f32
}

// The caller reads and frees the result through the one pointer, though the buffer was aligned.
func.func @second_row(%cells: memref<8xf32>) -> memref<4xf32> attributes {llvm.bareptr} {
  %row = call @c_second_row(%cells) : (memref<8xf32>) -> memref<4xf32>
  %first = call @c_first(%row) : (memref<4xf32>) -> f32
  %copy = memref.alloc() {alignment = 4096} : memref<4xf32>
  memref.copy %row, %copy : memref<4xf32> to memref<4xf32>
  %one = arith.constant 1 : index
  memref.store %first, %copy[%one] : memref<4xf32>
  return %copy : memref<4xf32>
}

!triple = !llvm.struct<(i64, i64, i64)>

llvm.func @c_triple(!llvm.ptr {llvm.sret = !triple}, i64)

llvm.func @triple(%result: !llvm.ptr {llvm.sret = !triple}, %n: i64) {
  %twice = llvm.add %n, %n : i64
  llvm.call @c_triple(%result, %twice) : (!llvm.ptr, i64) -> ()
  llvm.return
}

llvm.func @c_extended(i8, i8)
llvm.func @c_variadic(i32, ...)

llvm.func @extend(%bits: i32, %callee: !llvm.ptr) {
  %byte = llvm.trunc %bits : i32 to i8
  %bit = llvm.trunc %bits : i32 to i1
  llvm.call @c_extended(%byte, %byte) : (i8 {llvm.signext}, i8 {llvm.zeroext}) -> ()
  llvm.call %callee(%byte, %byte) : !llvm.ptr, (i8 {llvm.signext}, i8 {llvm.zeroext}) -> ()
  llvm.call @c_variadic(%bits, %byte, %byte, %bit) vararg(!llvm.func<void (i32, ...)>)
      : (i32, i8 {llvm.signext}, i8 {llvm.zeroext}, i1) -> ()
  llvm.return
}

// C expects its arguments extended, though nothing marks them.
func.func private @unmarked(i8, ui8) attributes {llvm.emit_c_interface}

func.func @extend_for_c(%cell: memref<ui8>, %bits: i32) attributes {llvm.bareptr} {
  %signed = arith.trunci %bits : i32 to i8
  %unsigned = memref.load %cell[] : memref<ui8>
  call @unmarked(%signed, %unsigned) : (i8, ui8) -> ()
  return
}

func.func private @c_no_more(f64) -> f64 attributes {func.varargs = true}

func.func @no_more(%x: f64) -> f64 {
  %y = call @c_no_more(%x) : (f64) -> f64
  return %y : f64
}
