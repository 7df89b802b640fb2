func.func private @leave()

// Needs every register of both kinds, before the call and across it. `saved.c` is the other side.
func.func @crowd(%cells: !llvm.ptr) {
  %floats = llvm.load %cells {alignment = 8} : !llvm.ptr -> vector<80xf64>
  %integers = llvm.load %cells {alignment = 8} : !llvm.ptr -> !llvm.array<40 x i64>
  %doubled = arith.addf %floats, %floats : vector<80xf64>
  llvm.store %doubled, %cells {alignment = 8} : vector<80xf64>, !llvm.ptr
  %scalars = llvm.load %cells {alignment = 8} : !llvm.ptr -> !llvm.array<40 x f64>
  call @leave() : () -> ()
  llvm.store volatile %integers, %cells {alignment = 8} : !llvm.array<40 x i64>, !llvm.ptr
  llvm.store volatile %scalars, %cells {alignment = 8} : !llvm.array<40 x f64>, !llvm.ptr
  return
}
