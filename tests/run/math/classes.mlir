// upstream: cannot, because it has no lowering of `math.isinf`
func.func private @classes(%a: vector<8xf32>) {
  %isnan = math.isnan %a : vector<8xf32>
  vector.print %isnan : vector<8xi1>
  %isinf = math.isinf %a : vector<8xf32>
  vector.print %isinf : vector<8xi1>
  %isfinite = math.isfinite %a : vector<8xf32>
  vector.print %isfinite : vector<8xi1>
  %isnormal = math.isnormal %a : vector<8xf32>
  vector.print %isnormal : vector<8xi1>
  return
}

func.func @main() {
  %0 = arith.constant dense<[0.0, 1.0e-40, 0x00800000, -3.0, 0x7F7FFFFF, 0x7F800000, 0xFF800000, 0x7FC00000]> : vector<8xf32>
  call @classes(%0) : (vector<8xf32>) -> ()
  return
}
