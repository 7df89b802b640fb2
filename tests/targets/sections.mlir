// Nothing refers to these three but by their sections.
llvm.mlir.global internal constant @three(3 : i32) {section = "entries"} : i32
llvm.mlir.global internal constant @four(4 : i32) {section = "entries"} : i32
llvm.mlir.global internal @constructor() {section = ".init_array"} : !llvm.ptr {
  %start = llvm.mlir.addressof @start : !llvm.ptr
  llvm.return %start : !llvm.ptr
}

llvm.mlir.global external @started(0 : i32) {section = ".bss.own"} : i32

llvm.func internal @start() {
  %five = llvm.mlir.constant(5 : i32) : i32
  %started = llvm.mlir.addressof @started : !llvm.ptr
  llvm.store %five, %started : i32, !llvm.ptr
  llvm.return
}

// C has its value.
ml_program.global private @factor(#ml_program.extern<tensor<i32>>) : tensor<i32>
func.func private @multiply(i32, i32) -> i32

func.func @placed() -> i32 attributes {section = "own_code", alignment = 1024 : i64} {
  %started = llvm.mlir.addressof @started : !llvm.ptr
  %five = llvm.load %started : !llvm.ptr -> i32
  %tensor = ml_program.global_load_const @factor : tensor<i32>
  %factor = tensor.extract %tensor[] : tensor<i32>
  %product = call @multiply(%five, %factor) : (i32, i32) -> i32
  return %product : i32
}
