func.func @exact(%a: vector<4xf32>, %b: vector<4xf32>) {
  %0 = llvm.intr.fabs(%a) : (vector<4xf32>) -> vector<4xf32>
  vector.print %0 : vector<4xf32>
  %1 = llvm.intr.ceil(%a) : (vector<4xf32>) -> vector<4xf32>
  vector.print %1 : vector<4xf32>
  %2 = llvm.intr.floor(%a) : (vector<4xf32>) -> vector<4xf32>
  vector.print %2 : vector<4xf32>
  %3 = llvm.intr.trunc(%a) : (vector<4xf32>) -> vector<4xf32>
  vector.print %3 : vector<4xf32>
  %4 = llvm.intr.round(%a) : (vector<4xf32>) -> vector<4xf32>
  vector.print %4 : vector<4xf32>
  %5 = llvm.intr.roundeven(%a) : (vector<4xf32>) -> vector<4xf32>
  vector.print %5 : vector<4xf32>
  %6 = llvm.intr.rint(%a) : (vector<4xf32>) -> vector<4xf32>
  vector.print %6 : vector<4xf32>
  %7 = llvm.intr.nearbyint(%a) : (vector<4xf32>) -> vector<4xf32>
  vector.print %7 : vector<4xf32>
  %8 = llvm.intr.copysign(%b, %a) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  vector.print %8 : vector<4xf32>
  %9 = llvm.intr.maximum(%b, %a) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  vector.print %9 : vector<4xf32>
  %10 = llvm.intr.minimum(%b, %a) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  vector.print %10 : vector<4xf32>
  %11 = llvm.intr.maxnum(%b, %a) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  vector.print %11 : vector<4xf32>
  %12 = llvm.intr.minnum(%b, %a) : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  vector.print %12 : vector<4xf32>
  %13 = llvm.intr.fma(%a, %b, %a) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  vector.print %13 : vector<4xf32>
  %14 = llvm.intr.fmuladd(%a, %b, %a) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  vector.print %14 : vector<4xf32>
  return
}

func.func @library(%a: f64, %b: f64, %n: i32) {
  %0 = llvm.intr.sqrt(%a) : (f64) -> f64
  vector.print %0 : f64
  %1 = llvm.intr.exp(%a) : (f64) -> f64
  vector.print %1 : f64
  %2 = llvm.intr.exp2(%a) : (f64) -> f64
  vector.print %2 : f64
  %3 = llvm.intr.exp10(%a) : (f64) -> f64
  vector.print %3 : f64
  %4 = llvm.intr.log(%a) : (f64) -> f64
  vector.print %4 : f64
  %5 = llvm.intr.log2(%a) : (f64) -> f64
  vector.print %5 : f64
  %6 = llvm.intr.log10(%a) : (f64) -> f64
  vector.print %6 : f64
  %7 = llvm.intr.sin(%a) : (f64) -> f64
  vector.print %7 : f64
  %8 = llvm.intr.cos(%a) : (f64) -> f64
  vector.print %8 : f64
  %9 = llvm.intr.tan(%a) : (f64) -> f64
  vector.print %9 : f64
  %10 = llvm.intr.asin(%a) : (f64) -> f64
  vector.print %10 : f64
  %11 = llvm.intr.acos(%a) : (f64) -> f64
  vector.print %11 : f64
  %12 = llvm.intr.atan(%a) : (f64) -> f64
  vector.print %12 : f64
  %13 = llvm.intr.sinh(%a) : (f64) -> f64
  vector.print %13 : f64
  %14 = llvm.intr.cosh(%a) : (f64) -> f64
  vector.print %14 : f64
  %15 = llvm.intr.tanh(%a) : (f64) -> f64
  vector.print %15 : f64
  %16 = llvm.intr.atan2(%a, %b) : (f64, f64) -> f64
  vector.print %16 : f64
  %17 = llvm.intr.pow(%a, %b) : (f64, f64) -> f64
  vector.print %17 : f64
  %18 = llvm.intr.powi(%b, %n) : (f64, i32) -> f64
  vector.print %18 : f64
  %19 = llvm.intr.sincos(%a) : (f64) -> !llvm.struct<(f64, f64)>
  %m19_0 = llvm.extractvalue %19[0] : !llvm.struct<(f64, f64)>
  vector.print %m19_0 : f64
  %m19_1 = llvm.extractvalue %19[1] : !llvm.struct<(f64, f64)>
  vector.print %m19_1 : f64
  %20 = llvm.intr.lround(%b) : (f64) -> i64
  vector.print %20 : i64
  %21 = llvm.intr.llround(%b) : (f64) -> i64
  vector.print %21 : i64
  %22 = llvm.intr.lrint(%b) : (f64) -> i64
  vector.print %22 : i64
  %23 = llvm.intr.llrint(%b) : (f64) -> i64
  vector.print %23 : i64
  return
}

func.func @classes(%a: vector<10xf32>) {
  %0 = "llvm.intr.is.fpclass"(%a) <{bit = 341 : i32}> : (vector<10xf32>) -> vector<10xi1>
  vector.print %0 : vector<10xi1>
  %1 = "llvm.intr.is.fpclass"(%a) <{bit = 682 : i32}> : (vector<10xf32>) -> vector<10xi1>
  vector.print %1 : vector<10xi1>
  %2 = "llvm.intr.is.fpclass"(%a) <{bit = 204 : i32}> : (vector<10xf32>) -> vector<10xi1>
  vector.print %2 : vector<10xi1>
  %3 = "llvm.intr.is.fpclass"(%a) <{bit = 112 : i32}> : (vector<10xf32>) -> vector<10xi1>
  vector.print %3 : vector<10xi1>
  %4 = "llvm.intr.is.fpclass"(%a) <{bit = 3 : i32}> : (vector<10xf32>) -> vector<10xi1>
  vector.print %4 : vector<10xi1>
  return
}

func.func @main() {
  %0 = arith.constant dense<[-2.5, 0.5, 1.5, 3.25]> : vector<4xf32>
  %1 = arith.constant dense<[0.125, 0.25, 0.5, 0.75]> : vector<4xf32>
  call @exact(%0, %1) : (vector<4xf32>, vector<4xf32>) -> ()
  %2 = arith.constant 0.75 : f64
  %3 = arith.constant 2.5 : f64
  %4 = arith.constant -3 : i32
  call @library(%2, %3, %4) : (f64, f64, i32) -> ()
  %5 = arith.constant dense<[0x7F800001, 0x7FC00000, 0xFF800000, -1.0, 0x80000001, -0.0, 0.0, 0x00000001, 1.0, 0x7F800000]> : vector<10xf32>
  call @classes(%5) : (vector<10xf32>) -> ()
  return
}
