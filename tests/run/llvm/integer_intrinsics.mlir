func.func @bits(%a: vector<4xi32>, %b: vector<4xi32>) {
  %0 = "llvm.intr.abs"(%a) <{is_int_min_poison = false}> : (vector<4xi32>) -> vector<4xi32>
  vector.print %0 : vector<4xi32>
  %1 = "llvm.intr.ctlz"(%a) <{is_zero_poison = false}> : (vector<4xi32>) -> vector<4xi32>
  vector.print %1 : vector<4xi32>
  %2 = "llvm.intr.cttz"(%a) <{is_zero_poison = false}> : (vector<4xi32>) -> vector<4xi32>
  vector.print %2 : vector<4xi32>
  %3 = llvm.intr.ctpop(%a) : (vector<4xi32>) -> vector<4xi32>
  vector.print %3 : vector<4xi32>
  %4 = llvm.intr.bitreverse(%a) : (vector<4xi32>) -> vector<4xi32>
  vector.print %4 : vector<4xi32>
  %5 = llvm.intr.bswap(%a) : (vector<4xi32>) -> vector<4xi32>
  vector.print %5 : vector<4xi32>
  %6 = llvm.intr.fshl(%a, %b, %b) : (vector<4xi32>, vector<4xi32>, vector<4xi32>) -> vector<4xi32>
  vector.print %6 : vector<4xi32>
  %7 = llvm.intr.fshr(%a, %b, %b) : (vector<4xi32>, vector<4xi32>, vector<4xi32>) -> vector<4xi32>
  vector.print %7 : vector<4xi32>
  return
}

func.func @odd_width(%a: i48, %b: i48) {
  %0 = "llvm.intr.abs"(%a) <{is_int_min_poison = false}> : (i48) -> i48
  vector.print %0 : i48
  %1 = "llvm.intr.ctlz"(%a) <{is_zero_poison = false}> : (i48) -> i48
  vector.print %1 : i48
  %2 = "llvm.intr.cttz"(%a) <{is_zero_poison = false}> : (i48) -> i48
  vector.print %2 : i48
  %3 = llvm.intr.ctpop(%a) : (i48) -> i48
  vector.print %3 : i48
  %4 = llvm.intr.bitreverse(%a) : (i48) -> i48
  vector.print %4 : i48
  %5 = llvm.intr.bswap(%a) : (i48) -> i48
  vector.print %5 : i48
  %6 = llvm.intr.fshl(%a, %b, %b) : (i48, i48, i48) -> i48
  vector.print %6 : i48
  %7 = llvm.intr.fshr(%a, %b, %b) : (i48, i48, i48) -> i48
  vector.print %7 : i48
  return
}

func.func @ranges(%a: vector<4xi8>, %b: vector<4xi8>) {
  %0 = llvm.intr.smax(%a, %b) : (vector<4xi8>, vector<4xi8>) -> vector<4xi8>
  vector.print %0 : vector<4xi8>
  %1 = llvm.intr.smin(%a, %b) : (vector<4xi8>, vector<4xi8>) -> vector<4xi8>
  vector.print %1 : vector<4xi8>
  %2 = llvm.intr.umax(%a, %b) : (vector<4xi8>, vector<4xi8>) -> vector<4xi8>
  vector.print %2 : vector<4xi8>
  %3 = llvm.intr.umin(%a, %b) : (vector<4xi8>, vector<4xi8>) -> vector<4xi8>
  vector.print %3 : vector<4xi8>
  %4 = llvm.intr.scmp(%a, %b) : (vector<4xi8>, vector<4xi8>) -> vector<4xi8>
  vector.print %4 : vector<4xi8>
  %5 = llvm.intr.ucmp(%a, %b) : (vector<4xi8>, vector<4xi8>) -> vector<4xi8>
  vector.print %5 : vector<4xi8>
  %6 = llvm.intr.sadd.sat(%a, %b) : (vector<4xi8>, vector<4xi8>) -> vector<4xi8>
  vector.print %6 : vector<4xi8>
  %7 = llvm.intr.uadd.sat(%a, %b) : (vector<4xi8>, vector<4xi8>) -> vector<4xi8>
  vector.print %7 : vector<4xi8>
  %8 = llvm.intr.ssub.sat(%a, %b) : (vector<4xi8>, vector<4xi8>) -> vector<4xi8>
  vector.print %8 : vector<4xi8>
  %9 = llvm.intr.usub.sat(%a, %b) : (vector<4xi8>, vector<4xi8>) -> vector<4xi8>
  vector.print %9 : vector<4xi8>
  %10 = "llvm.intr.sadd.with.overflow"(%a, %b) : (vector<4xi8>, vector<4xi8>) -> !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  %m10_0 = llvm.extractvalue %10[0] : !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  vector.print %m10_0 : vector<4xi8>
  %m10_1 = llvm.extractvalue %10[1] : !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  vector.print %m10_1 : vector<4xi1>
  %11 = "llvm.intr.uadd.with.overflow"(%a, %b) : (vector<4xi8>, vector<4xi8>) -> !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  %m11_0 = llvm.extractvalue %11[0] : !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  vector.print %m11_0 : vector<4xi8>
  %m11_1 = llvm.extractvalue %11[1] : !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  vector.print %m11_1 : vector<4xi1>
  %12 = "llvm.intr.ssub.with.overflow"(%a, %b) : (vector<4xi8>, vector<4xi8>) -> !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  %m12_0 = llvm.extractvalue %12[0] : !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  vector.print %m12_0 : vector<4xi8>
  %m12_1 = llvm.extractvalue %12[1] : !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  vector.print %m12_1 : vector<4xi1>
  %13 = "llvm.intr.usub.with.overflow"(%a, %b) : (vector<4xi8>, vector<4xi8>) -> !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  %m13_0 = llvm.extractvalue %13[0] : !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  vector.print %m13_0 : vector<4xi8>
  %m13_1 = llvm.extractvalue %13[1] : !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  vector.print %m13_1 : vector<4xi1>
  %14 = "llvm.intr.smul.with.overflow"(%a, %b) : (vector<4xi8>, vector<4xi8>) -> !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  %m14_0 = llvm.extractvalue %14[0] : !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  vector.print %m14_0 : vector<4xi8>
  %m14_1 = llvm.extractvalue %14[1] : !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  vector.print %m14_1 : vector<4xi1>
  %15 = "llvm.intr.umul.with.overflow"(%a, %b) : (vector<4xi8>, vector<4xi8>) -> !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  %m15_0 = llvm.extractvalue %15[0] : !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  vector.print %m15_0 : vector<4xi8>
  %m15_1 = llvm.extractvalue %15[1] : !llvm.struct<(vector<4xi8>, vector<4xi1>)>
  vector.print %m15_1 : vector<4xi1>
  return
}

func.func @main() {
  %0 = arith.constant dense<[-17, 0, 4660, 2147483647]> : vector<4xi32>
  %1 = arith.constant dense<[5, 32, 0, -1]> : vector<4xi32>
  call @bits(%0, %1) : (vector<4xi32>, vector<4xi32>) -> ()
  %2 = arith.constant 78187493520 : i48
  %3 = arith.constant 100 : i48
  call @odd_width(%2, %3) : (i48, i48) -> ()
  %4 = arith.constant dense<[100, -100, -1, 5]> : vector<4xi8>
  %5 = arith.constant dense<[100, 100, -128, 5]> : vector<4xi8>
  call @ranges(%4, %5) : (vector<4xi8>, vector<4xi8>) -> ()
  %6 = arith.constant dense<[-100, 100, 0, -128]> : vector<4xi8>
  %7 = arith.constant dense<[-100, -100, 1, -1]> : vector<4xi8>
  call @ranges(%6, %7) : (vector<4xi8>, vector<4xi8>) -> ()
  return
}
