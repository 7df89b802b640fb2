// Scalar loops with a chain: one that goes altogether, and one whose length leaves each rest.
func.func @scramble(%count: index, %step: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %taps = arith.constant 46080 : i32
  %shifted = scf.for %byte = %c0 to %count step %step iter_args(%before = %one) -> (i32) {
    %after = scf.for %bit = %c0 to %c8 step %c1 iter_args(%state = %before) -> (i32) {
      %low = arith.andi %state, %one : i32
      %mask = arith.subi %zero, %low : i32
      %fed = arith.andi %mask, %taps : i32
      %rest = arith.shrui %state, %one : i32
      %next = arith.xori %rest, %fed : i32
      scf.yield %next : i32
    }
    scf.yield %after : i32
  }
  %hash = scf.for %i = %c1 to %count step %c3 iter_args(%state = %shifted) -> (i32) {
    %number = arith.index_cast %i : index to i32
    %product = arith.muli %state, %state : i32
    %next = arith.xori %product, %number : i32
    scf.yield %next : i32
  }
  return %hash : i32
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %first = arith.constant -4 : index
  %end = arith.constant 32 : index
  scf.for %count = %first to %end step %c5 {
    %hash = func.call @scramble(%count, %c1) : (index, index) -> i32
    vector.print %hash : i32
  }
  return
}
