func.func private @bytes(%a: vector<2xi8>, %b: vector<2xi8>) {
  %sum, %carry = arith.addui_extended %a, %b : vector<2xi8>, vector<2xi1>
  %low, %signed = arith.mulsi_extended %a, %b : vector<2xi8>
  %same, %unsigned = arith.mului_extended %a, %b : vector<2xi8>
  vector.print %carry : vector<2xi1>
  vector.print %sum : vector<2xi8>
  vector.print %low : vector<2xi8>
  vector.print %signed : vector<2xi8>
  vector.print %same : vector<2xi8>
  vector.print %unsigned : vector<2xi8>
  return
}

func.func private @odd(%a: i37, %b: i37) {
  %sum, %carry = arith.addui_extended %a, %b : i37, i1
  %low, %signed = arith.mulsi_extended %a, %b : i37
  %same, %unsigned = arith.mului_extended %a, %b : i37
  vector.print %carry : i1
  vector.print %sum : i37
  vector.print %low : i37
  vector.print %signed : i37
  vector.print %same : i37
  vector.print %unsigned : i37
  return
}

func.func private @words(%a: i64, %b: i64) {
  %sum, %carry = arith.addui_extended %a, %b : i64, i1
  %low, %signed = arith.mulsi_extended %a, %b : i64
  %same, %unsigned = arith.mului_extended %a, %b : i64
  vector.print %carry : i1
  vector.print %sum : i64
  vector.print %low : i64
  vector.print %signed : i64
  vector.print %same : i64
  vector.print %unsigned : i64
  return
}

func.func private @show(%wide: i128) {
  %c64 = arith.constant 64 : i128
  %top = arith.shrui %wide, %c64 : i128
  %high = arith.trunci %top : i128 to i64
  vector.print %high : i64
  %low = arith.trunci %wide : i128 to i64
  vector.print %low : i64
  return
}

func.func private @widest(%a: i128, %b: i128) {
  %sum, %carry = arith.addui_extended %a, %b : i128, i1
  %low, %signed = arith.mulsi_extended %a, %b : i128
  %same, %unsigned = arith.mului_extended %a, %b : i128
  vector.print %carry : i1
  call @show(%sum) : (i128) -> ()
  call @show(%low) : (i128) -> ()
  call @show(%signed) : (i128) -> ()
  call @show(%same) : (i128) -> ()
  call @show(%unsigned) : (i128) -> ()
  return
}

func.func @main() {
  %0 = arith.constant dense<[-3, 100]> : vector<2xi8>
  %1 = arith.constant dense<[77, 27]> : vector<2xi8>
  call @bytes(%0, %1) : (vector<2xi8>, vector<2xi8>) -> ()
  %2 = arith.constant -5000000000 : i37
  %3 = arith.constant 60000000001 : i37
  call @odd(%2, %3) : (i37, i37) -> ()
  %4 = arith.constant -9000000000000000001 : i64
  %5 = arith.constant -7 : i64
  call @words(%4, %5) : (i64, i64) -> ()
  %6 = arith.constant -85070591730234628211522553092509942987 : i128
  %7 = arith.constant 49269609804781974438694403402127765867 : i128
  call @widest(%6, %7) : (i128, i128) -> ()
  return
}
