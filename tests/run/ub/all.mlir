func.func private @first_or_stop(%known: i1, %value: i32) -> i32 {
  %poison = ub.poison : i32
  %unused = ub.poison <#ub.poison> : vector<2x3xf32>
  %chosen = arith.select %known, %value, %poison : i32
  cf.cond_br %known, ^done, ^never
^never:
  ub.unreachable
^done:
  return %chosen : i32
}

func.func @main() {
  %true = arith.constant true
  %c7 = arith.constant 7 : i32
  %result = call @first_or_stop(%true, %c7) : (i1, i32) -> i32
  vector.print %result : i32
  return
}
