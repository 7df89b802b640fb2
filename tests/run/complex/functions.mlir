// not for: windows, because mingw-w64's sine and cosine are less exact near their zeros

// The sign of a NaN is not defined, so NaNs show as 99.
func.func private @part(%part: f64) {
  %mark = arith.constant 99.0 : f64
  %nan = math.isnan %part : f64
  %shown = arith.select %nan, %mark, %part : f64
  vector.print %shown : f64 punctuation <comma>
  return
}

func.func private @show(%z: complex<f64>) {
  %re = complex.re %z : complex<f64>
  %im = complex.im %z : complex<f64>
  call @part(%re) : (f64) -> ()
  call @part(%im) : (f64) -> ()
  return
}

func.func private @functions(%z: complex<f64>) {
  %neg = complex.neg %z : complex<f64>
  call @show(%neg) : (complex<f64>) -> ()
  %conj = complex.conj %z : complex<f64>
  call @show(%conj) : (complex<f64>) -> ()
  %sign = complex.sign %z : complex<f64>
  call @show(%sign) : (complex<f64>) -> ()
  %exp = complex.exp %z : complex<f64>
  call @show(%exp) : (complex<f64>) -> ()
  %expm1 = complex.expm1 %z : complex<f64>
  call @show(%expm1) : (complex<f64>) -> ()
  %log = complex.log %z : complex<f64>
  call @show(%log) : (complex<f64>) -> ()
  %log1p = complex.log1p %z : complex<f64>
  call @show(%log1p) : (complex<f64>) -> ()
  %sqrt = complex.sqrt %z : complex<f64>
  call @show(%sqrt) : (complex<f64>) -> ()
  %rsqrt = complex.rsqrt %z : complex<f64>
  call @show(%rsqrt) : (complex<f64>) -> ()
  %sin = complex.sin %z : complex<f64>
  call @show(%sin) : (complex<f64>) -> ()
  %cos = complex.cos %z : complex<f64>
  call @show(%cos) : (complex<f64>) -> ()
  %tan = complex.tan %z : complex<f64>
  call @show(%tan) : (complex<f64>) -> ()
  %tanh = complex.tanh %z : complex<f64>
  call @show(%tanh) : (complex<f64>) -> ()
  %abs = complex.abs %z : complex<f64>
  call @part(%abs) : (f64) -> ()
  %angle = complex.angle %z : complex<f64>
  call @part(%angle) : (f64) -> ()
  vector.print
  return
}

memref.global "private" constant @parts : memref<6xf64> = dense<[0.0, 0.5, -2.25, 0x7FF0000000000000, 0xFFF0000000000000, 0x7FF8000000000000]>

func.func @main() {
  %parts = memref.get_global @parts : memref<6xf64>
  affine.parallel (%i, %j) = (0, 0) to (6, 6) {
    %a = affine.load %parts[%i] : memref<6xf64>
    %b = affine.load %parts[%j] : memref<6xf64>
    %z = complex.create %a, %b : complex<f64>
    func.call @functions(%z) : (complex<f64>) -> ()
  }
  return
}
