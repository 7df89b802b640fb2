func.func private @choose(%index: index) {
  %picked = scf.index_switch %index -> i32
  case 5 {
    %five = arith.constant 50 : i32
    scf.yield %five : i32
  }
  case -1 {
    %minus = arith.constant -10 : i32
    scf.yield %minus : i32
  }
  default {
    %other = arith.index_cast %index : index to i32
    scf.yield %other : i32
  }
  %size = scf.execute_region -> i32 {
    %zero = arith.constant 0 : i32
    %is_negative = arith.cmpi slt, %picked, %zero : i32
    cf.cond_br %is_negative, ^negate, ^keep
  ^negate:
    %negated = arith.subi %zero, %picked : i32
    scf.yield %negated : i32
  ^keep:
    scf.yield %picked : i32
  }
  %changed = arith.cmpi ne, %size, %picked : i32
  scf.if %changed {
    vector.print str "minus "
  }
  vector.print %size : i32
  return
}

func.func @main() {
  %0 = arith.constant 5 : index
  call @choose(%0) : (index) -> ()
  %1 = arith.constant -1 : index
  call @choose(%1) : (index) -> ()
  %2 = arith.constant 3 : index
  call @choose(%2) : (index) -> ()
  return
}
