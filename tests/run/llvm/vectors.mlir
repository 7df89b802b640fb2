func.func @lanes(%a: vector<4xi32>, %b: vector<4xi32>, %i: i64, %x: i32) {
  %0 = llvm.extractelement %a[%i : i64] : vector<4xi32>
  vector.print %0 : i32
  %1 = llvm.insertelement %x, %a[%i : i64] : vector<4xi32>
  vector.print %1 : vector<4xi32>
  %2 = llvm.mlir.constant(1 : i8) : i8
  vector.print %2 : i8
  %3 = llvm.extractelement %a[%2 : i8] : vector<4xi32>
  vector.print %3 : i32
  %4 = llvm.insertelement %x, %a[%2 : i8] : vector<4xi32>
  vector.print %4 : vector<4xi32>
  %5 = llvm.shufflevector %a, %b [7, 0, 4] : vector<4xi32>
  vector.print %5 : vector<3xi32>
  return
}

func.func @reductions(%a: vector<4xi32>, %b: vector<4xf32>, %x: f32) {
  %0 = "llvm.intr.vector.reduce.add"(%a) : (vector<4xi32>) -> i32
  vector.print %0 : i32
  %1 = "llvm.intr.vector.reduce.mul"(%a) : (vector<4xi32>) -> i32
  vector.print %1 : i32
  %2 = "llvm.intr.vector.reduce.and"(%a) : (vector<4xi32>) -> i32
  vector.print %2 : i32
  %3 = "llvm.intr.vector.reduce.or"(%a) : (vector<4xi32>) -> i32
  vector.print %3 : i32
  %4 = "llvm.intr.vector.reduce.xor"(%a) : (vector<4xi32>) -> i32
  vector.print %4 : i32
  %5 = "llvm.intr.vector.reduce.smax"(%a) : (vector<4xi32>) -> i32
  vector.print %5 : i32
  %6 = "llvm.intr.vector.reduce.smin"(%a) : (vector<4xi32>) -> i32
  vector.print %6 : i32
  %7 = "llvm.intr.vector.reduce.umax"(%a) : (vector<4xi32>) -> i32
  vector.print %7 : i32
  %8 = "llvm.intr.vector.reduce.umin"(%a) : (vector<4xi32>) -> i32
  vector.print %8 : i32
  %9 = llvm.intr.vector.reduce.fmax(%b) : (vector<4xf32>) -> f32
  vector.print %9 : f32
  %10 = llvm.intr.vector.reduce.fmin(%b) : (vector<4xf32>) -> f32
  vector.print %10 : f32
  %11 = llvm.intr.vector.reduce.fmaximum(%b) : (vector<4xf32>) -> f32
  vector.print %11 : f32
  %12 = llvm.intr.vector.reduce.fminimum(%b) : (vector<4xf32>) -> f32
  vector.print %12 : f32
  %13 = "llvm.intr.vector.reduce.fadd"(%x, %b) : (f32, vector<4xf32>) -> f32
  vector.print %13 : f32
  %14 = "llvm.intr.vector.reduce.fmul"(%x, %b) : (f32, vector<4xf32>) -> f32
  vector.print %14 : f32
  return
}

func.func @masked(%a: vector<4xi32>, %b: vector<4xf32>, %i: i32, %x: f32, %mask: vector<4xi1>, %count: i32) {
  %0 = "llvm.intr.vp.reduce.add"(%i, %a, %mask, %count) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  vector.print %0 : i32
  %1 = "llvm.intr.vp.reduce.mul"(%i, %a, %mask, %count) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  vector.print %1 : i32
  %2 = "llvm.intr.vp.reduce.and"(%i, %a, %mask, %count) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  vector.print %2 : i32
  %3 = "llvm.intr.vp.reduce.or"(%i, %a, %mask, %count) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  vector.print %3 : i32
  %4 = "llvm.intr.vp.reduce.xor"(%i, %a, %mask, %count) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  vector.print %4 : i32
  %5 = "llvm.intr.vp.reduce.smax"(%i, %a, %mask, %count) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  vector.print %5 : i32
  %6 = "llvm.intr.vp.reduce.smin"(%i, %a, %mask, %count) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  vector.print %6 : i32
  %7 = "llvm.intr.vp.reduce.umax"(%i, %a, %mask, %count) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  vector.print %7 : i32
  %8 = "llvm.intr.vp.reduce.umin"(%i, %a, %mask, %count) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  vector.print %8 : i32
  %9 = "llvm.intr.vp.reduce.fadd"(%x, %b, %mask, %count) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  vector.print %9 : f32
  %10 = "llvm.intr.vp.reduce.fmul"(%x, %b, %mask, %count) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  vector.print %10 : f32
  %11 = "llvm.intr.vp.reduce.fmax"(%x, %b, %mask, %count) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  vector.print %11 : f32
  %12 = "llvm.intr.vp.reduce.fmin"(%x, %b, %mask, %count) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  vector.print %12 : f32
  return
}

func.func @main() {
  %0 = arith.constant dense<[-17, 40, 7, 2147483647]> : vector<4xi32>
  %1 = arith.constant dense<[-2.5, 0.5, 1.5, 3.25]> : vector<4xf32>
  %2 = arith.constant 99 : i32
  %3 = arith.constant 10.0 : f32
  %4 = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %5 = arith.constant 3 : i32
  call @masked(%0, %1, %2, %3, %4, %5) : (vector<4xi32>, vector<4xf32>, i32, f32, vector<4xi1>, i32) -> ()
  %6 = arith.constant dense<[5, 3, 7, 31]> : vector<4xi32>
  %7 = arith.constant 2 : i64
  call @lanes(%0, %6, %7, %2) : (vector<4xi32>, vector<4xi32>, i64, i32) -> ()
  call @reductions(%0, %1, %3) : (vector<4xi32>, vector<4xf32>, f32) -> ()
  return
}
