func.func private @integers(%a: vector<4xi32>, %b: vector<4xi32>) {
  %eq = arith.cmpi eq, %a, %b : vector<4xi32>
  vector.print %eq : vector<4xi1>
  %ne = arith.cmpi ne, %a, %b : vector<4xi32>
  vector.print %ne : vector<4xi1>
  %slt = arith.cmpi slt, %a, %b : vector<4xi32>
  vector.print %slt : vector<4xi1>
  %sle = arith.cmpi sle, %a, %b : vector<4xi32>
  vector.print %sle : vector<4xi1>
  %sgt = arith.cmpi sgt, %a, %b : vector<4xi32>
  vector.print %sgt : vector<4xi1>
  %sge = arith.cmpi sge, %a, %b : vector<4xi32>
  vector.print %sge : vector<4xi1>
  %ult = arith.cmpi ult, %a, %b : vector<4xi32>
  vector.print %ult : vector<4xi1>
  %ule = arith.cmpi ule, %a, %b : vector<4xi32>
  vector.print %ule : vector<4xi1>
  %ugt = arith.cmpi ugt, %a, %b : vector<4xi32>
  vector.print %ugt : vector<4xi1>
  %uge = arith.cmpi uge, %a, %b : vector<4xi32>
  vector.print %uge : vector<4xi1>
  %lanes = arith.select %slt, %a, %b : vector<4xi1>, vector<4xi32>
  vector.print %lanes : vector<4xi32>
  return
}

func.func private @floats(%a: vector<4xf32>, %b: vector<4xf32>) {
  %false = arith.cmpf false, %a, %b : vector<4xf32>
  vector.print %false : vector<4xi1>
  %oeq = arith.cmpf oeq, %a, %b : vector<4xf32>
  vector.print %oeq : vector<4xi1>
  %ogt = arith.cmpf ogt, %a, %b : vector<4xf32>
  vector.print %ogt : vector<4xi1>
  %oge = arith.cmpf oge, %a, %b : vector<4xf32>
  vector.print %oge : vector<4xi1>
  %olt = arith.cmpf olt, %a, %b : vector<4xf32>
  vector.print %olt : vector<4xi1>
  %ole = arith.cmpf ole, %a, %b : vector<4xf32>
  vector.print %ole : vector<4xi1>
  %one = arith.cmpf one, %a, %b : vector<4xf32>
  vector.print %one : vector<4xi1>
  %ord = arith.cmpf ord, %a, %b : vector<4xf32>
  vector.print %ord : vector<4xi1>
  %ueq = arith.cmpf ueq, %a, %b : vector<4xf32>
  vector.print %ueq : vector<4xi1>
  %ugt = arith.cmpf ugt, %a, %b : vector<4xf32>
  vector.print %ugt : vector<4xi1>
  %uge = arith.cmpf uge, %a, %b : vector<4xf32>
  vector.print %uge : vector<4xi1>
  %ult = arith.cmpf ult, %a, %b : vector<4xf32>
  vector.print %ult : vector<4xi1>
  %ule = arith.cmpf ule, %a, %b : vector<4xf32>
  vector.print %ule : vector<4xi1>
  %une = arith.cmpf une, %a, %b : vector<4xf32>
  vector.print %une : vector<4xi1>
  %uno = arith.cmpf uno, %a, %b : vector<4xf32>
  vector.print %uno : vector<4xi1>
  %true = arith.cmpf true, %a, %b : vector<4xf32>
  vector.print %true : vector<4xi1>
  return
}

// As a signed number, true is -1.
func.func private @truths(%a: i1, %b: i1, %yes: vector<4xi32>, %no: vector<4xi32>) {
  %slt = arith.cmpi slt, %a, %b : i1
  vector.print %slt : i1
  %ult = arith.cmpi ult, %a, %b : i1
  vector.print %ult : i1
  %whole = arith.select %slt, %yes, %no : vector<4xi32>
  vector.print %whole : vector<4xi32>
  return
}

func.func @main() {
  %0 = arith.constant dense<[1, 2, 3, -1]> : vector<4xi32>
  %1 = arith.constant dense<[2, 2, 2, 2]> : vector<4xi32>
  call @integers(%0, %1) : (vector<4xi32>, vector<4xi32>) -> ()
  %2 = arith.constant dense<[1.0, 2.0, 3.0, 0x7FC00000]> : vector<4xf32>
  %3 = arith.constant dense<2.0> : vector<4xf32>
  call @floats(%2, %3) : (vector<4xf32>, vector<4xf32>) -> ()
  %4 = arith.constant 1 : i1
  %5 = arith.constant 0 : i1
  %6 = arith.constant dense<7> : vector<4xi32>
  %7 = arith.constant dense<8> : vector<4xi32>
  call @truths(%4, %5, %6, %7) : (i1, i1, vector<4xi32>, vector<4xi32>) -> ()
  return
}
