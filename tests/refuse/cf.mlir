func.func @f(%a: i32) {
  "cf.assert"(%a) <{msg = "m"}> : (i32) -> () // error: needs `i1`
  return
}
// -----
func.func @f(%a: i32) {
  cf.br ^next(%a : i32) // error: needs `f32` as block operand 0
^next(%b: f32):
  return
}
// -----
func.func @f(%c: i1) {
  cf.cond_br %c, ^next, ^missing // error: no block `^missing`
^next:
  return
}
// -----
func.func @f(%a: i8) {
  cf.switch %a : i8, [default: ^next, 1: ^next(%a : i8)] // error: needs 0 block operands
^next:
  return
}
// -----
func.func @f(%c: i1) {
  cf.cond_br %c, ^left, ^right
^left:
  %0 = arith.xori %c, %c : i1
  cf.br ^right
^right:
  %1 = arith.xori %0, %0 : i1 // error: may not have been computed
  return
}
// -----
func.func @f() { // error: a jump to its first block
^first:
  cf.br ^first
}
// -----
func.func @f() { // error: an empty block
  return
^empty:
}
// -----
func.func @f(%c: i1) {
  %0 = arith.xori %c, %c : i1 // error: a terminator must follow
}
