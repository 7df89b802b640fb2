// not for: s390x, because a bitcast between lane widths follows the byte order

spirv.func @product(%a: i32, %b: i32) -> i32 "None" {
  %0 = spirv.IMul %a, %b : i32
  spirv.ReturnValue %0 : i32
}

func.func @integers(%a: vector<4xi32>, %b: vector<4xi32>) {
  %0 = spirv.IAdd %a, %b : vector<4xi32>
  vector.print %0 : vector<4xi32>
  %1 = spirv.ISub %a, %b : vector<4xi32>
  vector.print %1 : vector<4xi32>
  %2 = spirv.IMul %a, %b : vector<4xi32>
  vector.print %2 : vector<4xi32>
  %3 = spirv.SDiv %a, %b : vector<4xi32>
  vector.print %3 : vector<4xi32>
  %4 = spirv.UDiv %a, %b : vector<4xi32>
  vector.print %4 : vector<4xi32>
  %5 = spirv.SRem %a, %b : vector<4xi32>
  vector.print %5 : vector<4xi32>
  %6 = spirv.UMod %a, %b : vector<4xi32>
  vector.print %6 : vector<4xi32>
  %7 = spirv.BitwiseAnd %a, %b : vector<4xi32>
  vector.print %7 : vector<4xi32>
  %8 = spirv.BitwiseOr %a, %b : vector<4xi32>
  vector.print %8 : vector<4xi32>
  %9 = spirv.BitwiseXor %a, %b : vector<4xi32>
  vector.print %9 : vector<4xi32>
  %10 = spirv.GL.SMax %a, %b : vector<4xi32>
  vector.print %10 : vector<4xi32>
  %11 = spirv.GL.SMin %a, %b : vector<4xi32>
  vector.print %11 : vector<4xi32>
  %12 = spirv.Not %a : vector<4xi32>
  vector.print %12 : vector<4xi32>
  %13 = spirv.BitCount %a : vector<4xi32>
  vector.print %13 : vector<4xi32>
  %14 = spirv.BitReverse %a : vector<4xi32>
  vector.print %14 : vector<4xi32>
  return
}

func.func @floats(%a: vector<4xf32>, %b: vector<4xf32>) {
  %0 = spirv.FAdd %a, %b : vector<4xf32>
  vector.print %0 : vector<4xf32>
  %1 = spirv.FSub %a, %b : vector<4xf32>
  vector.print %1 : vector<4xf32>
  %2 = spirv.FMul %a, %b : vector<4xf32>
  vector.print %2 : vector<4xf32>
  %3 = spirv.FDiv %a, %b : vector<4xf32>
  vector.print %3 : vector<4xf32>
  %4 = spirv.FRem %a, %b : vector<4xf32>
  vector.print %4 : vector<4xf32>
  %5 = spirv.GL.FMax %a, %b : vector<4xf32>
  vector.print %5 : vector<4xf32>
  %6 = spirv.GL.FMin %a, %b : vector<4xf32>
  vector.print %6 : vector<4xf32>
  %7 = spirv.FNegate %a : vector<4xf32>
  vector.print %7 : vector<4xf32>
  %8 = spirv.GL.FAbs %a : vector<4xf32>
  vector.print %8 : vector<4xf32>
  %9 = spirv.GL.Ceil %a : vector<4xf32>
  vector.print %9 : vector<4xf32>
  %10 = spirv.GL.Floor %a : vector<4xf32>
  vector.print %10 : vector<4xf32>
  return
}

func.func @library(%a: f32) {
  %0 = spirv.GL.Sqrt %a : f32
  vector.print %0 : f32
  %1 = spirv.GL.InverseSqrt %a : f32
  vector.print %1 : f32
  %2 = spirv.GL.Exp %a : f32
  vector.print %2 : f32
  %3 = spirv.GL.Log %a : f32
  vector.print %3 : f32
  %4 = spirv.GL.Sin %a : f32
  vector.print %4 : f32
  %5 = spirv.GL.Cos %a : f32
  vector.print %5 : f32
  %6 = spirv.GL.Tan %a : f32
  vector.print %6 : f32
  %7 = spirv.GL.Tanh %a : f32
  vector.print %7 : f32
  return
}

func.func @bits(%a: vector<4xi32>, %b: vector<4xi32>, %narrow: vector<4xi16>, %offset: i8, %count: i64) {
  %0 = spirv.ShiftLeftLogical %a, %narrow : vector<4xi32>, vector<4xi16>
  vector.print %0 : vector<4xi32>
  %1 = spirv.ShiftRightLogical %a, %narrow : vector<4xi32>, vector<4xi16>
  vector.print %1 : vector<4xi32>
  %2 = spirv.ShiftRightArithmetic %a, %narrow : vector<4xi32>, vector<4xi16>
  vector.print %2 : vector<4xi32>
  %3 = spirv.BitFieldUExtract %a, %offset, %count : vector<4xi32>, i8, i64
  vector.print %3 : vector<4xi32>
  %4 = spirv.BitFieldSExtract %a, %offset, %count : vector<4xi32>, i8, i64
  vector.print %4 : vector<4xi32>
  %5 = spirv.BitFieldInsert %a, %b, %offset, %count : vector<4xi32>, i8, i64
  vector.print %5 : vector<4xi32>
  return
}

func.func @casts(%a: i32, %x: f32) {
  %0 = spirv.ConvertFToS %x : f32 to i16
  vector.print %0 : i16
  %1 = spirv.ConvertFToU %x : f32 to i64
  vector.print %1 : i64
  %2 = spirv.ConvertSToF %a : i32 to f32
  vector.print %2 : f32
  %3 = spirv.ConvertUToF %a : i32 to f64
  vector.print %3 : f64
  %4 = spirv.FConvert %x : f32 to f64
  vector.print %4 : f64
  %5 = spirv.FConvert %3 : f64 to f32
  vector.print %5 : f32
  %6 = spirv.SConvert %a : i32 to i64
  vector.print %6 : i64
  %7 = spirv.UConvert %a : i32 to i64
  vector.print %7 : i64
  %8 = spirv.SConvert %a : i32 to i8
  vector.print %8 : i8
  %9 = spirv.Bitcast %x : f32 to vector<2xi16>
  vector.print %9 : vector<2xi16>
  return
}

func.func @main() {
  %0 = arith.constant dense<[-17, 40, 7, 2147483647]> : vector<4xi32>
  %1 = arith.constant dense<[5, 3, 7, 31]> : vector<4xi32>
  call @integers(%0, %1) : (vector<4xi32>, vector<4xi32>) -> ()
  %2 = arith.constant dense<[-2.5, 0.5, 1.5, 3.25]> : vector<4xf32>
  %3 = arith.constant dense<[0.125, 0.25, 0.5, 0.75]> : vector<4xf32>
  call @floats(%2, %3) : (vector<4xf32>, vector<4xf32>) -> ()
  %4 = arith.constant 0.75 : f32
  call @library(%4) : (f32) -> ()
  %5 = arith.constant dense<[1, 2, 0, 30]> : vector<4xi16>
  %6 = arith.constant 2 : i8
  %7 = arith.constant 5 : i64
  call @bits(%0, %1, %5, %6, %7) : (vector<4xi32>, vector<4xi32>, vector<4xi16>, i8, i64) -> ()
  %8 = arith.constant -300 : i32
  %9 = arith.constant 2.75 : f32
  call @casts(%8, %9) : (i32, f32) -> ()
  return
}
