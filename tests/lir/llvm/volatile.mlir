// Each volatile access happens, in order and at its width: unused, repeated, of a constant or of a private cell.
// check: i16 = load
// check: i16 = load
// check: i64 = load
// check: store 11
// check: store 22
// check: f32 = load
// check: i8 = load
llvm.mlir.global internal constant @version(7 : i64) : i64

llvm.func @poll(%port: !llvm.ptr) -> i64 {
  %0 = llvm.load volatile %port : !llvm.ptr -> i16
  %1 = llvm.load volatile %port : !llvm.ptr -> i16
  %address = llvm.mlir.addressof @version : !llvm.ptr
  %version = llvm.load volatile %address : !llvm.ptr -> i64
  %first = llvm.mlir.constant(11 : i32) : i32
  %second = llvm.mlir.constant(22 : i32) : i32
  %cell = llvm.alloca %first x i32 : (i32) -> !llvm.ptr
  llvm.store volatile %first, %cell : i32, !llvm.ptr
  llvm.store volatile %second, %cell : i32, !llvm.ptr
  %2 = llvm.load volatile %cell : !llvm.ptr -> f32
  llvm.return %version : i64
}

spirv.func @touch(%port: !spirv.ptr<i8, StorageBuffer>) "None" {
  %0 = spirv.Load "StorageBuffer" %port ["Volatile"] : i8
  spirv.Return
}
