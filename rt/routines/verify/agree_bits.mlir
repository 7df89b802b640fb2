func.func private @agree(%actual: $PART, %expected: $PART) -> i1 {
  %a = arith.bitcast %actual : $PART to $ARGUMENT
  %b = arith.bitcast %expected : $PART to $ARGUMENT
  %agree = arith.cmpi eq, %a, %b : $ARGUMENT
  return %agree : i1
}
