// Each pair of signs, in a vector and in an odd width.
func.func private @lanes(%a: vector<4xi32>, %b: vector<4xi32>) {
  %addi = arith.addi %a, %b : vector<4xi32>
  vector.print %addi : vector<4xi32>
  %subi = arith.subi %a, %b : vector<4xi32>
  vector.print %subi : vector<4xi32>
  %muli = arith.muli %a, %b : vector<4xi32>
  vector.print %muli : vector<4xi32>
  %divsi = arith.divsi %a, %b : vector<4xi32>
  vector.print %divsi : vector<4xi32>
  %divui = arith.divui %a, %b : vector<4xi32>
  vector.print %divui : vector<4xi32>
  %remsi = arith.remsi %a, %b : vector<4xi32>
  vector.print %remsi : vector<4xi32>
  %remui = arith.remui %a, %b : vector<4xi32>
  vector.print %remui : vector<4xi32>
  %ceildivsi = arith.ceildivsi %a, %b : vector<4xi32>
  vector.print %ceildivsi : vector<4xi32>
  %ceildivui = arith.ceildivui %a, %b : vector<4xi32>
  vector.print %ceildivui : vector<4xi32>
  %floordivsi = arith.floordivsi %a, %b : vector<4xi32>
  vector.print %floordivsi : vector<4xi32>
  %andi = arith.andi %a, %b : vector<4xi32>
  vector.print %andi : vector<4xi32>
  %ori = arith.ori %a, %b : vector<4xi32>
  vector.print %ori : vector<4xi32>
  %xori = arith.xori %a, %b : vector<4xi32>
  vector.print %xori : vector<4xi32>
  %minsi = arith.minsi %a, %b : vector<4xi32>
  vector.print %minsi : vector<4xi32>
  %minui = arith.minui %a, %b : vector<4xi32>
  vector.print %minui : vector<4xi32>
  %maxsi = arith.maxsi %a, %b : vector<4xi32>
  vector.print %maxsi : vector<4xi32>
  %maxui = arith.maxui %a, %b : vector<4xi32>
  vector.print %maxui : vector<4xi32>
  return
}

func.func private @odd(%a: i19, %b: i19) {
  %addi = arith.addi %a, %b : i19
  vector.print %addi : i19
  %subi = arith.subi %a, %b : i19
  vector.print %subi : i19
  %muli = arith.muli %a, %b : i19
  vector.print %muli : i19
  %divsi = arith.divsi %a, %b : i19
  vector.print %divsi : i19
  %divui = arith.divui %a, %b : i19
  vector.print %divui : i19
  %remsi = arith.remsi %a, %b : i19
  vector.print %remsi : i19
  %remui = arith.remui %a, %b : i19
  vector.print %remui : i19
  %ceildivsi = arith.ceildivsi %a, %b : i19
  vector.print %ceildivsi : i19
  %ceildivui = arith.ceildivui %a, %b : i19
  vector.print %ceildivui : i19
  %floordivsi = arith.floordivsi %a, %b : i19
  vector.print %floordivsi : i19
  %andi = arith.andi %a, %b : i19
  vector.print %andi : i19
  %ori = arith.ori %a, %b : i19
  vector.print %ori : i19
  %xori = arith.xori %a, %b : i19
  vector.print %xori : i19
  %minsi = arith.minsi %a, %b : i19
  vector.print %minsi : i19
  %minui = arith.minui %a, %b : i19
  vector.print %minui : i19
  %maxsi = arith.maxsi %a, %b : i19
  vector.print %maxsi : i19
  %maxui = arith.maxui %a, %b : i19
  vector.print %maxui : i19
  return
}

func.func private @shifts(%a: i7, %b: i7) {
  %shli = arith.shli %a, %b : i7
  vector.print %shli : i7
  %shrsi = arith.shrsi %a, %b : i7
  vector.print %shrsi : i7
  %shrui = arith.shrui %a, %b : i7
  vector.print %shrui : i7
  %flagged = arith.addi %b, %b overflow<nsw, nuw> : i7
  vector.print %flagged : i7
  %exact = arith.divsi %b, %b exact : i7
  vector.print %exact : i7
  return
}

func.func @main() {
  %0 = arith.constant dense<[17, -17, 17, -20]> : vector<4xi32>
  %1 = arith.constant dense<[5, 5, -5, -5]> : vector<4xi32>
  call @lanes(%0, %1) : (vector<4xi32>, vector<4xi32>) -> ()
  %2 = arith.constant -262143 : i19
  %3 = arith.constant 1000 : i19
  call @odd(%2, %3) : (i19, i19) -> ()
  %4 = arith.constant -45 : i7
  %5 = arith.constant 3 : i7
  call @shifts(%4, %5) : (i7, i7) -> ()
  return
}
