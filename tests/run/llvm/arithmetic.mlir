func.func @integers(%a: vector<4xi32>, %b: vector<4xi32>) {
  %0 = llvm.add %a, %b : vector<4xi32>
  vector.print %0 : vector<4xi32>
  %1 = llvm.sub %a, %b : vector<4xi32>
  vector.print %1 : vector<4xi32>
  %2 = llvm.mul %a, %b : vector<4xi32>
  vector.print %2 : vector<4xi32>
  %3 = llvm.sdiv %a, %b : vector<4xi32>
  vector.print %3 : vector<4xi32>
  %4 = llvm.udiv %a, %b : vector<4xi32>
  vector.print %4 : vector<4xi32>
  %5 = llvm.srem %a, %b : vector<4xi32>
  vector.print %5 : vector<4xi32>
  %6 = llvm.urem %a, %b : vector<4xi32>
  vector.print %6 : vector<4xi32>
  %7 = llvm.and %a, %b : vector<4xi32>
  vector.print %7 : vector<4xi32>
  %8 = llvm.or %a, %b : vector<4xi32>
  vector.print %8 : vector<4xi32>
  %9 = llvm.xor %a, %b : vector<4xi32>
  vector.print %9 : vector<4xi32>
  %10 = llvm.shl %a, %b : vector<4xi32>
  vector.print %10 : vector<4xi32>
  %11 = llvm.ashr %a, %b : vector<4xi32>
  vector.print %11 : vector<4xi32>
  %12 = llvm.lshr %a, %b : vector<4xi32>
  vector.print %12 : vector<4xi32>
  %13 = llvm.icmp "eq" %a, %b : vector<4xi32>
  vector.print %13 : vector<4xi1>
  %14 = llvm.icmp "ne" %a, %b : vector<4xi32>
  vector.print %14 : vector<4xi1>
  %15 = llvm.icmp "slt" %a, %b : vector<4xi32>
  vector.print %15 : vector<4xi1>
  %16 = llvm.icmp "sle" %a, %b : vector<4xi32>
  vector.print %16 : vector<4xi1>
  %17 = llvm.icmp "sgt" %a, %b : vector<4xi32>
  vector.print %17 : vector<4xi1>
  %18 = llvm.icmp "sge" %a, %b : vector<4xi32>
  vector.print %18 : vector<4xi1>
  %19 = llvm.icmp "ult" %a, %b : vector<4xi32>
  vector.print %19 : vector<4xi1>
  %20 = llvm.icmp "ule" %a, %b : vector<4xi32>
  vector.print %20 : vector<4xi1>
  %21 = llvm.icmp "ugt" %a, %b : vector<4xi32>
  vector.print %21 : vector<4xi1>
  %22 = llvm.icmp "uge" %a, %b : vector<4xi32>
  vector.print %22 : vector<4xi1>
  return
}

func.func @floats(%a: vector<4xf32>, %b: vector<4xf32>) {
  %0 = llvm.fcmp "_false" %a, %b : vector<4xf32>
  vector.print %0 : vector<4xi1>
  %1 = llvm.fcmp "oeq" %a, %b : vector<4xf32>
  vector.print %1 : vector<4xi1>
  %2 = llvm.fcmp "ogt" %a, %b : vector<4xf32>
  vector.print %2 : vector<4xi1>
  %3 = llvm.fcmp "oge" %a, %b : vector<4xf32>
  vector.print %3 : vector<4xi1>
  %4 = llvm.fcmp "olt" %a, %b : vector<4xf32>
  vector.print %4 : vector<4xi1>
  %5 = llvm.fcmp "ole" %a, %b : vector<4xf32>
  vector.print %5 : vector<4xi1>
  %6 = llvm.fcmp "one" %a, %b : vector<4xf32>
  vector.print %6 : vector<4xi1>
  %7 = llvm.fcmp "ord" %a, %b : vector<4xf32>
  vector.print %7 : vector<4xi1>
  %8 = llvm.fcmp "ueq" %a, %b : vector<4xf32>
  vector.print %8 : vector<4xi1>
  %9 = llvm.fcmp "ugt" %a, %b : vector<4xf32>
  vector.print %9 : vector<4xi1>
  %10 = llvm.fcmp "uge" %a, %b : vector<4xf32>
  vector.print %10 : vector<4xi1>
  %11 = llvm.fcmp "ult" %a, %b : vector<4xf32>
  vector.print %11 : vector<4xi1>
  %12 = llvm.fcmp "ule" %a, %b : vector<4xf32>
  vector.print %12 : vector<4xi1>
  %13 = llvm.fcmp "une" %a, %b : vector<4xf32>
  vector.print %13 : vector<4xi1>
  %14 = llvm.fcmp "uno" %a, %b : vector<4xf32>
  vector.print %14 : vector<4xi1>
  %15 = llvm.fcmp "_true" %a, %b : vector<4xf32>
  vector.print %15 : vector<4xi1>
  %16 = llvm.select %4, %a, %b : vector<4xi1>, vector<4xf32>
  vector.print %16 : vector<4xf32>
  %17 = llvm.fadd %16, %b : vector<4xf32>
  vector.print %17 : vector<4xf32>
  %18 = llvm.fsub %16, %b : vector<4xf32>
  vector.print %18 : vector<4xf32>
  %19 = llvm.fmul %16, %b : vector<4xf32>
  vector.print %19 : vector<4xf32>
  %20 = llvm.fdiv %16, %b : vector<4xf32>
  vector.print %20 : vector<4xf32>
  %21 = llvm.frem %16, %b : vector<4xf32>
  vector.print %21 : vector<4xf32>
  %22 = llvm.fneg %b {fastmathFlags = #llvm.fastmath<nnan, ninf>} : vector<4xf32>
  vector.print %22 : vector<4xf32>
  return
}

func.func @flags(%a: i16, %b: i16) {
  %0 = llvm.add %a, %b overflow<nsw, nuw> : i16
  vector.print %0 : i16
  %1 = llvm.udiv exact %a, %b : i16
  vector.print %1 : i16
  %2 = llvm.or disjoint %a, %b : i16
  vector.print %2 : i16
  %3 = llvm.freeze %a : i16
  vector.print %3 : i16
  return
}

func.func @main() {
  %0 = arith.constant dense<[-17, 40, 7, 2147483647]> : vector<4xi32>
  %1 = arith.constant dense<[5, 3, 7, 31]> : vector<4xi32>
  call @integers(%0, %1) : (vector<4xi32>, vector<4xi32>) -> ()
  %2 = arith.constant dense<[1.5, -7.25, 2.0, 0x7FC00000]> : vector<4xf32>
  %3 = arith.constant dense<[4.0, -8.0, 2.0, 1.0]> : vector<4xf32>
  call @floats(%2, %3) : (vector<4xf32>, vector<4xf32>) -> ()
  %4 = arith.constant 48 : i16
  %5 = arith.constant 3 : i16
  call @flags(%4, %5) : (i16, i16) -> ()
  return
}
