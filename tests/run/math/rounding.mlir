func.func private @whole(%a: vector<8xf32>) {
  %ceil = math.ceil %a : vector<8xf32>
  vector.print %ceil : vector<8xf32>
  %floor = math.floor %a : vector<8xf32>
  vector.print %floor : vector<8xf32>
  %trunc = math.trunc %a : vector<8xf32>
  vector.print %trunc : vector<8xf32>
  %round = math.round %a : vector<8xf32>
  vector.print %round : vector<8xf32>
  %roundeven = math.roundeven %a : vector<8xf32>
  vector.print %roundeven : vector<8xf32>
  %absf = math.absf %a : vector<8xf32>
  vector.print %absf : vector<8xf32>
  %copysign = math.copysign %ceil, %a : vector<8xf32>
  vector.print %copysign : vector<8xf32>
  return
}

func.func private @half(%a: bf16) {
  %round = math.round %a : bf16
  vector.print %round : bf16
  %roundeven = math.roundeven %a : bf16
  vector.print %roundeven : bf16
  %floor = math.floor %a : bf16
  vector.print %floor : bf16
  return
}

// A product that is rounded first would give zero.
func.func private @fused(%a: f32, %b: f32) {
  %fma = math.fma %a, %a, %b : f32
  vector.print %fma : f32
  return
}

func.func @main() {
  %0 = arith.constant dense<[0.49999997, -0.5, 1.5, 2.5, -2.5, -0.2, 8388607.5, 0xFF800000]> : vector<8xf32>
  call @whole(%0) : (vector<8xf32>) -> ()
  %1 = arith.constant -6.5 : bf16
  call @half(%1) : (bf16) -> ()
  %2 = arith.constant 4097.0 : f32
  %3 = arith.constant -16785408.0 : f32
  call @fused(%2, %3) : (f32, f32) -> ()
  return
}
