llvm.func internal @f() // error: needs a body

// -----

llvm.func @f(memref<2xf32>) // error: needs LLVM types

// -----

llvm.func ghccc @f() // error: unsupported: the calling convention

// -----

llvm.func @f(!llvm.ptr {llvm.inalloca = i64}) // error: unsupported: an argument marked

// -----

llvm.func @f(%a: i32) -> i64 {
  llvm.return %a : i32 // error: needs `i64`
}

// -----

llvm.func @f(%a: i32) {
  llvm.call @f() : () -> () // error: needs 1 argument
  llvm.return
}

// -----

llvm.func @f() {
  llvm.call @g() : () -> () // error: is not defined
  llvm.return
}

// -----

func.func @f() {
  llvm.call @f() : () -> () // error: needs an `llvm.func`
  return
}

// -----

llvm.func @f() {
  %0 = llvm.mlir.addressof @f : !llvm.ptr<3> // error: address space 0
  llvm.return
}

// -----

llvm.mlir.global @g(1 : i32) // error: needs a type

// -----

llvm.mlir.global @g("abc") : !llvm.array<2 x i8> // error: is no `!llvm.array

// -----

llvm.mlir.global thread_local @g(1 : i32) : i32 // error: local to a thread

// -----

llvm.mlir.global appending @g("a") // error: `appending` linkage

// -----

llvm.mlir.global @g(1 : i32) : i32 { // error: both a value and an initializer
  %0 = llvm.mlir.zero : i32
  llvm.return %0 : i32
}

// -----

llvm.mlir.global @g() : i32 {
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  %1 = llvm.load %0 : !llvm.ptr -> i32 // error: cannot be part of an initializer
  llvm.return %1 : i32
}

// -----

llvm.mlir.global @g() : i32 {
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  %1 = llvm.mlir.zero : i32
  %2 = llvm.atomicrmw add %0, %1 monotonic : !llvm.ptr, i32 // error: cannot be part of an initializer
  llvm.return %1 : i32
}

// -----

llvm.mlir.global @g() : i32 {
  %0 = llvm.mlir.zero : i32
  llvm.fence seq_cst // error: cannot be part of an initializer
  llvm.return %0 : i32
}

// -----

llvm.mlir.global @g() : i32 { // error: more than numbers and addresses
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  %1 = llvm.ptrtoint %0 : !llvm.ptr to i32
  llvm.return %1 : i32
}
