func.func private @double(%a: f64, %b: f64) {
  %sqrt = math.sqrt %a : f64
  vector.print %sqrt : f64
  %rsqrt = math.rsqrt %a : f64
  vector.print %rsqrt : f64
  %cbrt = math.cbrt %a : f64
  vector.print %cbrt : f64
  %exp = math.exp %a : f64
  vector.print %exp : f64
  %exp2 = math.exp2 %a : f64
  vector.print %exp2 : f64
  %expm1 = math.expm1 %a : f64
  vector.print %expm1 : f64
  %log = math.log %a : f64
  vector.print %log : f64
  %log2 = math.log2 %a : f64
  vector.print %log2 : f64
  %log10 = math.log10 %a : f64
  vector.print %log10 : f64
  %log1p = math.log1p %a : f64
  vector.print %log1p : f64
  %sin = math.sin %a : f64
  vector.print %sin : f64
  %cos = math.cos %a : f64
  vector.print %cos : f64
  %tan = math.tan %a : f64
  vector.print %tan : f64
  %asin = math.asin %a : f64
  vector.print %asin : f64
  %acos = math.acos %a : f64
  vector.print %acos : f64
  %atan = math.atan %a : f64
  vector.print %atan : f64
  %sinh = math.sinh %a : f64
  vector.print %sinh : f64
  %cosh = math.cosh %a : f64
  vector.print %cosh : f64
  %tanh = math.tanh %a : f64
  vector.print %tanh : f64
  %asinh = math.asinh %a : f64
  vector.print %asinh : f64
  %atanh = math.atanh %a : f64
  vector.print %atanh : f64
  %erf = math.erf %a : f64
  vector.print %erf : f64
  %erfc = math.erfc %a : f64
  vector.print %erfc : f64
  %acosh = math.acosh %b : f64
  vector.print %acosh : f64
  %powf = math.powf %a, %b : f64
  vector.print %powf : f64
  %atan2 = math.atan2 %a, %b : f64
  vector.print %atan2 : f64
  %both:2 = math.sincos %b : f64
  vector.print %both#0 : f64
  vector.print %both#1 : f64
  return
}

func.func private @lanes(%a: vector<2x2xf32>) {
  %sqrt = math.sqrt %a : vector<2x2xf32>
  vector.print %sqrt : vector<2x2xf32>
  %cbrt = math.cbrt %a : vector<2x2xf32>
  vector.print %cbrt : vector<2x2xf32>
  %cos = math.cos %a : vector<2x2xf32>
  vector.print %cos : vector<2x2xf32>
  return
}

func.func private @half(%a: f16) {
  %exp = math.exp %a : f16
  vector.print %exp : f16
  %sqrt = math.sqrt %a : f16
  vector.print %sqrt : f16
  %sin = math.sin %a : f16
  vector.print %sin : f16
  return
}

func.func @main() {
  %0 = arith.constant 0.625 : f64
  %1 = arith.constant 2.5 : f64
  call @double(%0, %1) : (f64, f64) -> ()
  %2 = arith.constant dense<[[1.0, 8.0], [0.25, 27.0]]> : vector<2x2xf32>
  call @lanes(%2) : (vector<2x2xf32>) -> ()
  %3 = arith.constant 1.5 : f16
  call @half(%3) : (f16) -> ()
  return
}
