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

func.func private @powers(%z: complex<f64>, %w: complex<f64>, %n: i32) {
  %power = complex.powi %z, %n : complex<f64>, i32
  call @show(%power) : (complex<f64>) -> ()
  %angle = complex.atan2 %z, %w fastmath<contract> : complex<f64>
  call @show(%angle) : (complex<f64>) -> ()
  vector.print
  return
}

func.func @main() {
  %z = complex.constant [1.5, -2.0] : complex<f64>
  %w = complex.constant [0.25, 3.0] : complex<f64>
  %n = arith.constant -3 : i32
  call @powers(%z, %w, %n) : (complex<f64>, complex<f64>, i32) -> ()
  %half = complex.constant [3.0 : f16, 4.0 : f16] : complex<f16>
  %size = complex.abs %half : complex<f16>
  vector.print %size : f16
  return
}
