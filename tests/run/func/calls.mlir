func.func private @factorial(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %is_small = arith.cmpi sle, %n, %one : i64
  cf.cond_br %is_small, ^stop, ^recur
^stop:
  func.return %one : i64
^recur:
  %less = arith.subi %n, %one : i64
  %inner = func.call @factorial(%less) : (i64) -> i64
  %product = arith.muli %n, %inner : i64
  return %product : i64
}

func.func private @llabs(i64) -> i64

func.func private @pick(%first: i1) -> ((i64) -> i64) {
  %own = func.constant @factorial : (i64) -> i64
  %libc = func.constant @llabs : (i64) -> i64
  %picked = arith.select %first, %own, %libc : (i64) -> i64
  return %picked : (i64) -> i64
}

// More results than registers.
func.func @"many results"(%a: i8 {test.note}, %b: f32) -> (f32, i8, i8, f32, i8, i8 {test.note}) attributes {no_inline} {
  %twice = arith.addi %a, %a : i8
  %square = arith.mulf %b, %b : f32
  return %b, %a, %twice, %square, %a, %twice : f32, i8, i8, f32, i8, i8
}

func.func @main() -> i64 {
  %true = arith.constant true
  %false = arith.constant false
  %five = arith.constant 5 : index
  %number = builtin.unrealized_conversion_cast %five : index to i64
  %f = call @pick(%true) : (i1) -> ((i64) -> i64)
  %product = func.call_indirect %f(%number) : (i64) -> i64
  vector.print %product : i64

  %a = arith.constant -7 : i8
  %b = arith.constant 1.5 : f32
  %r:6 = call @"many results"(%a, %b) : (i8, f32) -> (f32, i8, i8, f32, i8, i8)
  vector.print %r#3 : f32
  %last = arith.extsi %r#5 : i8 to i64
  %g = call @pick(%false) : (i1) -> ((i64) -> i64)
  %size = call_indirect %g(%last) : (i64) -> i64
  return %size : i64
}
