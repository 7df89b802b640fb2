func.func @$NAME() -> f64 {
  %billion = arith.constant 1.0e9 : f64
  %now = call @now() : () -> i64
  %nanoseconds = arith.sitofp %now : i64 to f64
  %seconds = arith.divf %nanoseconds, %billion : f64
  return %seconds : f64
}
