// Compiled twice, into two shared libraries.

memref.global @gamma : memref<i32> = dense<NUMBER>
memref.global constant @ones : memref<i32> = dense<NUMBER>
memref.global @count : memref<i32> = dense<0>
memref.global constant @table : memref<2xi32> = dense<[NUMBER, 5]>

llvm.func hidden @helper() -> i32 {
  %number = llvm.mlir.constant(NUMBER000 : i32) : i32
  llvm.return %number : i32
}

llvm.func @in_both() -> i32 {
  %number = llvm.mlir.constant(NUMBER0 : i32) : i32
  llvm.return %number : i32
}

llvm.func @select() -> i32 {
  %number = llvm.mlir.constant(NUMBER00 : i32) : i32
  llvm.return %number : i32
}

llvm.mlir.global internal @callback() : !llvm.ptr {
  %select = llvm.mlir.addressof @select : !llvm.ptr
  llvm.return %select : !llvm.ptr
}

func.func @digitsNUMBER() -> i32 {
  %gamma = memref.get_global @gamma : memref<i32>
  %constant = memref.get_global @ones : memref<i32>
  %first = memref.load %gamma[] : memref<i32>
  %second = memref.load %constant[] : memref<i32>
  // Zero, unless both are this library's.
  %ones = arith.andi %first, %second : i32
  %tens = llvm.call @in_both() : () -> i32
  %callback = llvm.mlir.addressof @callback : !llvm.ptr
  %select = llvm.load %callback : !llvm.ptr -> !llvm.ptr
  %hundreds = llvm.call %select() : !llvm.ptr, () -> i32
  %thousands = llvm.call @helper() : () -> i32
  %low = arith.addi %ones, %tens : i32
  %high = arith.addi %hundreds, %thousands : i32
  %sum = arith.addi %low, %high : i32
  return %sum : i32
}

func.func @bumpNUMBER() -> i32 {
  %count = memref.get_global @count : memref<i32>
  %one = arith.constant 1 : i32
  %old = memref.load %count[] : memref<i32>
  %new = arith.addi %old, %one : i32
  memref.store %new, %count[] : memref<i32>
  return %new : i32
}

func.func @tableNUMBER() -> index {
  %table = memref.get_global @table : memref<2xi32>
  %address = memref.extract_aligned_pointer_as_index %table : memref<2xi32> -> index
  return %address : index
}
