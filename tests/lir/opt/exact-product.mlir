// A product of two widened halves is exact, so it is fused with its sum even without --fast-math.
// flags: --target aarch64-linux-gnu
func.func @f(%x: f16, %y: f16, %addend: f32) -> f32 {
  %a = arith.extf %x : f16 to f32
  %b = arith.extf %y : f16 to f32
  %product = arith.mulf %a, %b : f32
  // check: fma
  %sum = arith.addf %product, %addend : f32
  return %sum : f32
}
