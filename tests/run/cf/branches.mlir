// The blocks are out of order, and their arguments change places.
func.func private @gcd(%x: i64, %y: i64) {
  %zero = arith.constant 0 : i64
  %positive = arith.cmpi sgt, %x, %zero : i64
  cf.assert %positive, "needs a positive number, 100%"
  cf.br ^test(%x, %y : i64, i64)
^done(%result: i64):
  vector.print %result : i64
  return
^divide:
  %rest = arith.remui %a, %b : i64
  cf.br ^test(%b, %rest : i64, i64)
^dead:
  cf.br ^dead
^test(%a: i64, %b: i64):
  %is_done = arith.cmpi eq, %b, %zero : i64
  cf.cond_br %is_done weights([1, 9]), ^done(%a : i64), ^divide
}

func.func private @switch(%flag: i8) {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  cf.switch %flag : i8, [
    default: ^show(%c3 : i32),
    7: ^show(%c1 : i32),
    -128: ^show(%c2 : i32),
    0: ^nothing
  ]
^nothing:
  cf.switch %flag : i8, [
    default: ^end
  ]
^show(%value: i32):
  vector.print %value : i32
  cf.br ^end
^end:
  return
}

// Two cycles with two ways in, and two edges to one block.
func.func private @tangle(%first: i1, %n: i32) {
  %one = arith.constant 1 : i32
  %limit = arith.constant 100 : i32
  cf.cond_br %first, ^double(%n : i32), ^raise(%n : i32)
^double(%a: i32):
  %twice = arith.addi %a, %a : i32
  cf.br ^raise(%twice : i32)
^raise(%b: i32):
  %next = arith.addi %b, %one : i32
  %small = arith.cmpi slt, %next, %limit : i32
  cf.cond_br %small, ^double(%next : i32), ^pick
^pick:
  cf.cond_br %first, ^show(%next : i32), ^show(%b : i32)
^show(%result: i32):
  vector.print %result : i32
  return
}

func.func @main() {
  %0 = arith.constant 1071 : i64
  %1 = arith.constant 462 : i64
  call @gcd(%0, %1) : (i64, i64) -> ()
  %2 = arith.constant 7 : i8
  call @switch(%2) : (i8) -> ()
  %3 = arith.constant -128 : i8
  call @switch(%3) : (i8) -> ()
  %4 = arith.constant 0 : i8
  call @switch(%4) : (i8) -> ()
  %5 = arith.constant 8 : i8
  call @switch(%5) : (i8) -> ()
  %6 = arith.constant 0 : i1
  %7 = arith.constant 4 : i32
  call @tangle(%6, %7) : (i1, i32) -> ()
  %8 = arith.constant 1 : i1
  %9 = arith.constant 4 : i32
  call @tangle(%8, %9) : (i1, i32) -> ()
  return
}
