// Prints of large vectors share their stack memory, so that many of them do not overflow the stack.
// flags: -O0
// check: store v0, v2[]
// check: store v1, v2[]
func.func @twice(%a: vector<64xi64>, %b: vector<64xi64>) {
  vector.print %a : vector<64xi64>
  vector.print %b : vector<64xi64>
  return
}
