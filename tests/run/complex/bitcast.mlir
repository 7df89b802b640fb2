// upstream: cannot, because it has no lowering of the op
// not for: s390x, because the real part is the high half there
func.func private @cast(%z: complex<f32>) {
  %bits = complex.bitcast %z : complex<f32> to i64
  vector.print %bits : i64
  %wide = arith.bitcast %bits : i64 to f64
  %back = complex.bitcast %wide : f64 to complex<f32>
  %same = complex.eq %z, %back : complex<f32>
  vector.print %same : i1
  return
}

func.func @main() {
  %z = complex.constant [0x00000007 : f32, 0x00000002 : f32] : complex<f32>
  call @cast(%z) : (complex<f32>) -> ()
  return
}
