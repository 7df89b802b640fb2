// upstream: cannot, because its lowering leaves the mode to the floating-point environment
//
// Above 1 and -1: a quarter, a half and three quarters of a step. Then an overflow.
func.func private @modes(%a: vector<7xf64>) {
  %to_nearest_even = arith.truncf %a to_nearest_even : vector<7xf64> to vector<7xf32>
  call @show(%to_nearest_even) : (vector<7xf32>) -> ()
  %downward = arith.truncf %a downward : vector<7xf64> to vector<7xf32>
  call @show(%downward) : (vector<7xf32>) -> ()
  %upward = arith.truncf %a upward : vector<7xf64> to vector<7xf32>
  call @show(%upward) : (vector<7xf32>) -> ()
  %toward_zero = arith.truncf %a toward_zero : vector<7xf64> to vector<7xf32>
  call @show(%toward_zero) : (vector<7xf32>) -> ()
  %to_nearest_away = arith.truncf %a to_nearest_away : vector<7xf64> to vector<7xf32>
  call @show(%to_nearest_away) : (vector<7xf32>) -> ()
  return
}

// Steps from 1, whatever the sign.
func.func private @show(%a: vector<7xf32>) {
  %size = math.absf %a : vector<7xf32>
  %bits = arith.bitcast %size : vector<7xf32> to vector<7xi32>
  %one = arith.constant dense<0x3F800000> : vector<7xi32>
  %steps = arith.subi %bits, %one : vector<7xi32>
  vector.print %steps : vector<7xi32>
  return
}

func.func @main() {
  %0 = arith.constant dense<[0x3FF0000008000000, 0x3FF0000010000000, 0x3FF0000018000000, 0xBFF0000008000000, 0xBFF0000010000000, 0xBFF0000018000000, 1.0e300]> : vector<7xf64>
  call @modes(%0) : (vector<7xf64>) -> ()
  return
}
