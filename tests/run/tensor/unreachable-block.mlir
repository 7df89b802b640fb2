// The only tensor is the argument of a block that nothing jumps to.
func.func @main() {
  %seven = arith.constant 7 : i32
  %result = scf.execute_region -> i32 {
    scf.yield %seven : i32
  ^never(%unused: tensor<1xi32>):
    scf.yield %seven : i32
  }
  vector.print %result : i32
  return
}
