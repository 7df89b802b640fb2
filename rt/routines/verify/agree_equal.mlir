func.func private @agree(%actual: $PART, %expected: $PART) -> i1 {
  %agree = arith.cmpf oeq, %actual, %expected : $PART
  return %agree : i1
}
