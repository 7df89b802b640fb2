// The inline functions of halves, and powers with a constant exponent. `tests/accuracy` has the rest.
// upstream: cannot, because its `log1p` loses small numbers
// not for: windows, because the cosine of its C library is wrong for a large angle

func.func @main() {
  %x = arith.constant dense<[0.0, 0.5, 3.0, 1000.0]> : vector<4xf16>
  %sin = math.sin %x : vector<4xf16>
  vector.print %sin : vector<4xf16>
  %exp = math.exp %x : vector<4xf16>
  vector.print %exp : vector<4xf16>
  %power = math.powf %x, %x : vector<4xf16>
  vector.print %power : vector<4xf16>

  %y = arith.constant dense<[-1.0, -0.25, 1.0e-20, 1.0e+30]> : vector<4xbf16>
  %log1p = math.log1p %y : vector<4xbf16>
  vector.print %log1p : vector<4xbf16>
  %cos = math.cos %y : vector<4xbf16>
  vector.print %cos : vector<4xbf16>

  %bases = arith.constant dense<[-0.0, -3.0, 0xFF800000, 1.0e-15, 1.0e+13, 1.5]> : vector<6xf32>
  %two = arith.constant dense<2.0> : vector<6xf32>
  %squares = math.powf %bases, %two : vector<6xf32>
  vector.print %squares : vector<6xf32>
  %minus_three = arith.constant dense<-3.0> : vector<6xf32>
  %inverse_cubes = math.powf %bases, %minus_three : vector<6xf32>
  vector.print %inverse_cubes : vector<6xf32>
  %ten = arith.constant dense<10.0> : vector<6xf32>
  %tenths = math.powf %bases, %ten : vector<6xf32>
  vector.print %tenths : vector<6xf32>
  %half = arith.constant dense<0.5> : vector<6xf32>
  %sizes = math.absf %bases : vector<6xf32>
  %roots = math.powf %sizes, %half : vector<6xf32>
  vector.print %roots : vector<6xf32>
  return
}
