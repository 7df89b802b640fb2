llvm.comdat @groups { // error: can hold only selectors
  llvm.func @f()
}

// -----

llvm.comdat_selector @alone any // error: llvm.comdat

// -----

llvm.mlir.global @g(1 : i32) comdat(@groups::@g) : i32 // error: which is not defined

// -----

llvm.func @f()
llvm.mlir.global @g(1 : i32) comdat(@f) : i32 // error: needs an `llvm.comdat_selector`

// -----

llvm.mlir.global common @g(1 : i32) : i32 // error: does not start as zeros

// -----

llvm.mlir.global common @g(0 : i32) {section = ".own"} : i32 // error: a `common` global with a section

// -----

llvm.func common @f() { // error: cannot have `common` linkage
  llvm.return
}

// -----

llvm.func @f() attributes {alignment = 24 : i64} { // error: a power of two
  llvm.return
}

// -----

llvm.func @f() attributes {visibility_ = 3 : i64} { // error: needs one of default, hidden, protected
  llvm.return
}

// -----

func.func @malloc() { // error: a routine of the C library
  return
}
