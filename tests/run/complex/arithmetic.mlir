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

func.func private @operations(%z: complex<f64>, %w: complex<f64>) {
  %add = complex.add %z, %w : complex<f64>
  call @show(%add) : (complex<f64>) -> ()
  %sub = complex.sub %z, %w : complex<f64>
  call @show(%sub) : (complex<f64>) -> ()
  %mul = complex.mul %z, %w : complex<f64>
  call @show(%mul) : (complex<f64>) -> ()
  %div = complex.div %z, %w : complex<f64>
  call @show(%div) : (complex<f64>) -> ()
  %pow = complex.pow %z, %w : complex<f64>
  call @show(%pow) : (complex<f64>) -> ()
  %eq = complex.eq %z, %w : complex<f64>
  %neq = complex.neq %z, %w : complex<f64>
  vector.print %eq : i1 punctuation <comma>
  vector.print %neq : i1
  return
}

memref.global "private" constant @parts : memref<3xf64> = dense<[0.0, -1.5, 0x7FF0000000000000]>

func.func @main() {
  %parts = memref.get_global @parts : memref<3xf64>
  affine.parallel (%i, %j, %k, %l) = (0, 0, 0, 0) to (3, 3, 3, 3) {
    %a = affine.load %parts[%i] : memref<3xf64>
    %b = affine.load %parts[%j] : memref<3xf64>
    %c = affine.load %parts[%k] : memref<3xf64>
    %d = affine.load %parts[%l] : memref<3xf64>
    %z = complex.create %a, %b : complex<f64>
    %w = complex.create %c, %d : complex<f64>
    func.call @operations(%z, %w) : (complex<f64>, complex<f64>) -> ()
  }
  return
}
