// Compiled twice, into two objects of one program.

llvm.comdat @groups {
  llvm.comdat_selector @grouped_function any
}

llvm.func @grouped_function() -> i32 comdat(@groups::@grouped_function) {
  %global = llvm.mlir.addressof @grouped_global : !llvm.ptr
  %number = llvm.load %global : !llvm.ptr -> i32
  llvm.return %number : i32
}
llvm.mlir.global external @grouped_global(NUMBER : i32) comdat(@groups::@grouped_function) : i32

llvm.func linkonce_odr hidden @inline_function() -> i32 {
  %number = llvm.mlir.constant(NUMBER0 : i32) : i32
  llvm.return %number : i32
}
llvm.mlir.global linkonce constant @inline_global(NUMBER00 : i32) : i32
llvm.mlir.global weak @zeros(0 : i32) : i32

llvm.func @mergedNUMBER() -> i32 {
  %ones = llvm.call @grouped_function() : () -> i32
  %tens = llvm.call @inline_function() : () -> i32
  %global = llvm.mlir.addressof @inline_global : !llvm.ptr
  %hundreds = llvm.load %global : !llvm.ptr -> i32
  %low = llvm.add %ones, %tens : i32
  %sum = llvm.add %low, %hundreds : i32
  llvm.return %sum : i32
}

// C defines it too.
func.func @hook() -> i32 attributes {llvm.linkage = #llvm.linkage<weak>, llvm.emit_c_interface} {
  %number = arith.constant NUMBER : i32
  return %number : i32
}

func.func @replacedNUMBER() -> i32 {
  %number = call @hook() : () -> i32
  return %number : i32
}

llvm.func extern_weak @optional_function()
llvm.mlir.global extern_weak @optional_global() : i32

llvm.func @missingNUMBER() -> i32 {
  %null = llvm.mlir.zero : !llvm.ptr
  %function = llvm.mlir.addressof @optional_function : !llvm.ptr
  %global = llvm.mlir.addressof @optional_global : !llvm.ptr
  %has_no_function = llvm.icmp "eq" %function, %null : !llvm.ptr
  llvm.cond_br %has_no_function, ^end, ^call
^call:
  llvm.call @optional_function() : () -> ()
  llvm.br ^end
^end:
  %has_no_global = llvm.icmp "eq" %global, %null : !llvm.ptr
  %has_neither = llvm.and %has_no_function, %has_no_global : i1
  %answer = llvm.zext %has_neither : i1 to i32
  llvm.return %answer : i32
}

llvm.mlir.global common @block(dense<0> : tensor<NUMBER000xi8>) {alignment = 256} : !llvm.array<NUMBER000 x i8>
llvm.mlir.global common @neighbourNUMBER(dense<0> : tensor<1000xi8>) : !llvm.array<1000 x i8>

func.func private @printI64(i64)

func.func @printNUMBER() {
  %number = arith.constant NUMBER : i64
  call @printI64(%number) : (i64) -> ()
  return
}
