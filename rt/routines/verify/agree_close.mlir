// Both are finite, and differ by at most a small fraction of the expected value.
func.func private @agree(%actual: $PART, %expected: $PART) -> i1 {
  %fraction = arith.constant $TOLERANCE : $PART
  %difference = arith.subf %actual, %expected : $PART
  %error = math.absf %difference : $PART
  %magnitude = math.absf %expected : $PART
  %allowed = arith.mulf %fraction, %magnitude : $PART
  %is_close = arith.cmpf ole, %error, %allowed : $PART
  %zero_if_finite = arith.subf %expected, %expected : $PART
  %is_finite = arith.cmpf ord, %zero_if_finite, %zero_if_finite : $PART
  %agree = arith.andi %is_close, %is_finite : i1
  return %agree : i1
}
