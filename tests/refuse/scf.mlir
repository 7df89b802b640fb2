func.func @f(%a: f32) {
  scf.for %i = %a to %a step %a : f32 { // error: as its bound
  }
  return
}
// -----
func.func @f(%n: index) {
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %n) { // error: carries 1 value but has 0 results
  }
  return
}
// -----
func.func @f(%n: index, %x: f32) {
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %n) -> index { // error: needs `index` as yielded value 0
    scf.yield %x : f32
  }
  return
}
// -----
func.func @f(%c: i1) {
  %0 = scf.if %c -> i1 { // error: needs an `else`
    scf.yield %c : i1
  }
  return
}
// -----
func.func @f(%c: i1) {
  scf.if %c { // error: needs 0 yielded values
    scf.yield %c : i1
  }
  return
}
// -----
func.func @f(%c: i1) {
  scf.while : () -> () { // error: needs `scf.condition`
    scf.yield
  } do {
    scf.yield
  }
  return
}
// -----
func.func @f(%c: i1) {
  scf.while : () -> () { // error: needs 0 yielded values
    scf.condition(%c)
  } do {
    scf.yield %c : i1
  }
  return
}
// -----
func.func @f(%i: index) {
  scf.index_switch %i // error: has case 1 twice
  case 1 { scf.yield }
  case 1 { scf.yield }
  default { scf.yield }
  return
}
// -----
func.func @f(%i: index) {
  %0 = scf.execute_region -> f32 { // error: needs `f32` as yielded value 0
    scf.yield %i : index
  }
  return
}
// -----
func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  scf.parallel (%i) = (%n) to (%n) step (%zero) { // error: positive steps
  }
  return
}
// -----
func.func @f(%n: index) {
  %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index { // error: needs 1 reduction
  }
  return
}
// -----
func.func @f(%n: index, %x: f32) {
  %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %x : f32 // error: needs `index`
    }
  }
  return
}
// -----
func.func @f(%m: memref<f32>) {
  %0 = scf.forall (%i) in (4) shared_outs(%out = %m) -> memref<f32> { // error: a ranked tensor
  }
  return
}
// -----
func.func @f() {
  scf.forall (%i) in (4) {
    scf.forall.in_parallel { // error: holds only
      %0 = arith.addi %i, %i : index
    }
  }
  return
}
// -----
func.func @f() {
  scf.yield // error: belongs directly in
}
