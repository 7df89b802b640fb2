func.func @f(%p: !llvm.ptr) {
  omp.parallel private(@copy %p -> %own : !llvm.ptr) { // error: unsupported: the clause `private`
    omp.terminator
  }
  return
}
// -----
func.func @f() {
  omp.wsloop { // error: needs one `omp.loop_nest`
    omp.barrier
  }
  return
}
// -----
func.func @f(%n: index) {
  omp.loop_nest (%i) : index = (%n) to (%n) step (%n) { // error: `omp.wsloop`
    omp.yield
  }
  return
}
// -----
func.func @f(%n: index) {
  omp.wsloop {
    omp.loop_nest (%i) : index = (%n) to (%n) step (%n) collapse(2) { // error: needs to collapse some of its own loops
      omp.yield
    }
  }
  return
}
// -----
func.func @f(%n: index, %p: !llvm.ptr) {
  omp.wsloop reduction(@f %p -> %own : !llvm.ptr) { // error: needs an `omp.declare_reduction`
    omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  return
}
// -----
func.func @f() {
  omp.parallel { // error: can be left only by `omp.terminator`
    func.return
  }
  return
}
