// upstream: cannot, because its lowering has no arithmetic on floats of 8 bits or fewer

func.func @blocks(%x: vector<4xf32>, %scales: vector<4xf8E8M0FNU>) {
  %small = arith.scaling_truncf %x, %scales : vector<4xf32>, vector<4xf8E8M0FNU> to vector<4xf4E2M1FN>
  %cut = arith.scaling_truncf %x, %scales toward_zero : vector<4xf32>, vector<4xf8E8M0FNU> to vector<4xf4E2M1FN>
  %back = arith.scaling_extf %small, %scales : vector<4xf4E2M1FN>, vector<4xf8E8M0FNU> to vector<4xbf16>
  vector.print %small : vector<4xf4E2M1FN>
  vector.print %cut : vector<4xf4E2M1FN>
  vector.print %back : vector<4xbf16>
  return
}

// Only the exponent of a wide scale counts.
func.func @wide(%x: f8E4M3FN, %scale: f32) {
  %scaled = arith.scaling_extf %x, %scale fastmath<contract> : f8E4M3FN, f32 to f32
  %finite = math.isfinite %scaled : f32
  scf.if %finite {
    vector.print %scaled : f32
  } else {
    vector.print str "not finite\n"
  }
  return
}

func.func @main() {
  %x = arith.constant dense<[22.0, -0.4, 1000.0, 3.0]> : vector<4xf32>
  %scales = arith.constant dense<[4.0, 0.125, 16.0, 1.0]> : vector<4xf8E8M0FNU>
  func.call @blocks(%x, %scales) : (vector<4xf32>, vector<4xf8E8M0FNU>) -> ()

  %value = arith.constant 1.5 : f8E4M3FN
  %seven = arith.constant -7.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  func.call @wide(%value, %seven) : (f8E4M3FN, f32) -> ()
  func.call @wide(%value, %nan) : (f8E4M3FN, f32) -> ()

  %c1 = arith.constant 1 : index
  %values = arith.constant dense<[1.0, -6.0]> : tensor<2xf4E2M1FN>
  %powers = arith.constant dense<[2.0, 0.25]> : tensor<2xf8E8M0FNU>
  %all = arith.scaling_extf %values, %powers : tensor<2xf4E2M1FN>, tensor<2xf8E8M0FNU> to tensor<2xf32>
  %last = tensor.extract %all[%c1] : tensor<2xf32>
  vector.print %last : f32
  return
}
