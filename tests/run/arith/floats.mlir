func.func private @numbers(%a: f64, %b: f64) {
  %addf = arith.addf %a, %b : f64
  vector.print %addf : f64
  %subf = arith.subf %a, %b : f64
  vector.print %subf : f64
  %mulf = arith.mulf %a, %b : f64
  vector.print %mulf : f64
  %divf = arith.divf %a, %b : f64
  vector.print %divf : f64
  %remf = arith.remf %a, %b : f64
  vector.print %remf : f64
  %negf = arith.negf %a fastmath<nnan,ninf> : f64
  vector.print %negf : f64
  return
}

// Each result is rounded to the half's own precision.
func.func private @halves(%a: f16, %b: bf16) {
  %square = arith.mulf %a, %a : f16
  vector.print %square : f16
  %sum = arith.addf %square, %a : f16
  vector.print %sum : f16
  %product = arith.mulf %b, %b : bf16
  vector.print %product : bf16
  %rest = arith.remf %product, %b : bf16
  vector.print %rest : bf16
  return
}

func.func private @extremes(%a: vector<5xf32>, %b: vector<5xf32>) {
  %minimumf = arith.minimumf %a, %b : vector<5xf32>
  call @show(%minimumf) : (vector<5xf32>) -> ()
  %maximumf = arith.maximumf %a, %b : vector<5xf32>
  call @show(%maximumf) : (vector<5xf32>) -> ()
  %minnumf = arith.minnumf %a, %b : vector<5xf32>
  call @show(%minnumf) : (vector<5xf32>) -> ()
  %maxnumf = arith.maxnumf %a, %b : vector<5xf32>
  call @show(%maxnumf) : (vector<5xf32>) -> ()
  return
}

// The sign of a NaN is not defined, so NaNs show as 99.
func.func private @show(%a: vector<5xf32>) {
  %mark = arith.constant dense<99.0> : vector<5xf32>
  %nan = arith.cmpf uno, %a, %a : vector<5xf32>
  %shown = arith.select %nan, %mark, %a : vector<5xi1>, vector<5xf32>
  vector.print %shown : vector<5xf32>
  return
}

func.func @main() {
  %0 = arith.constant -7.5 : f64
  %1 = arith.constant 2.0 : f64
  call @numbers(%0, %1) : (f64, f64) -> ()
  %2 = arith.constant 33.3 : f16
  %3 = arith.constant 3.14 : bf16
  call @halves(%2, %3) : (f16, bf16) -> ()
  %4 = arith.constant dense<[1.0, 0x7FC00000, 3.0, 0x7FC00000, -0.0]> : vector<5xf32>
  %5 = arith.constant dense<[2.0, 5.0, 0x7FC00000, 0x7FC00000, -1.0]> : vector<5xf32>
  call @extremes(%4, %5) : (vector<5xf32>, vector<5xf32>) -> ()
  return
}
