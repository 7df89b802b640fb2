spirv.func @product(%a: i32, %b: i32) -> i32 "None" {
  %0 = spirv.IMul %a, %b : i32
  spirv.ReturnValue %0 : i32
}

func.func @integers(%a: vector<4xi32>, %b: vector<4xi32>) {
  %0 = spirv.IEqual %a, %b : vector<4xi32>
  vector.print %0 : vector<4xi1>
  %1 = spirv.INotEqual %a, %b : vector<4xi32>
  vector.print %1 : vector<4xi1>
  %2 = spirv.SLessThan %a, %b : vector<4xi32>
  vector.print %2 : vector<4xi1>
  %3 = spirv.SLessThanEqual %a, %b : vector<4xi32>
  vector.print %3 : vector<4xi1>
  %4 = spirv.SGreaterThan %a, %b : vector<4xi32>
  vector.print %4 : vector<4xi1>
  %5 = spirv.SGreaterThanEqual %a, %b : vector<4xi32>
  vector.print %5 : vector<4xi1>
  %6 = spirv.ULessThan %a, %b : vector<4xi32>
  vector.print %6 : vector<4xi1>
  %7 = spirv.ULessThanEqual %a, %b : vector<4xi32>
  vector.print %7 : vector<4xi1>
  %8 = spirv.UGreaterThan %a, %b : vector<4xi32>
  vector.print %8 : vector<4xi1>
  %9 = spirv.UGreaterThanEqual %a, %b : vector<4xi32>
  vector.print %9 : vector<4xi1>
  %10 = spirv.LogicalAnd %3, %7 : vector<4xi1>
  vector.print %10 : vector<4xi1>
  %11 = spirv.LogicalOr %3, %7 : vector<4xi1>
  vector.print %11 : vector<4xi1>
  %12 = spirv.LogicalEqual %3, %7 : vector<4xi1>
  vector.print %12 : vector<4xi1>
  %13 = spirv.LogicalNotEqual %3, %7 : vector<4xi1>
  vector.print %13 : vector<4xi1>
  %14 = spirv.LogicalNot %0 : vector<4xi1>
  vector.print %14 : vector<4xi1>
  %15 = spirv.Select %2, %a, %b : vector<4xi1>, vector<4xi32>
  vector.print %15 : vector<4xi32>
  return
}

func.func @floats(%a: vector<4xf32>, %b: vector<4xf32>) {
  %0 = spirv.FOrdEqual %a, %b : vector<4xf32>
  vector.print %0 : vector<4xi1>
  %1 = spirv.FOrdNotEqual %a, %b : vector<4xf32>
  vector.print %1 : vector<4xi1>
  %2 = spirv.FOrdLessThan %a, %b : vector<4xf32>
  vector.print %2 : vector<4xi1>
  %3 = spirv.FOrdLessThanEqual %a, %b : vector<4xf32>
  vector.print %3 : vector<4xi1>
  %4 = spirv.FOrdGreaterThan %a, %b : vector<4xf32>
  vector.print %4 : vector<4xi1>
  %5 = spirv.FOrdGreaterThanEqual %a, %b : vector<4xf32>
  vector.print %5 : vector<4xi1>
  %6 = spirv.FUnordEqual %a, %b : vector<4xf32>
  vector.print %6 : vector<4xi1>
  %7 = spirv.FUnordNotEqual %a, %b : vector<4xf32>
  vector.print %7 : vector<4xi1>
  %8 = spirv.FUnordLessThan %a, %b : vector<4xf32>
  vector.print %8 : vector<4xi1>
  %9 = spirv.FUnordLessThanEqual %a, %b : vector<4xf32>
  vector.print %9 : vector<4xi1>
  %10 = spirv.FUnordGreaterThan %a, %b : vector<4xf32>
  vector.print %10 : vector<4xi1>
  %11 = spirv.FUnordGreaterThanEqual %a, %b : vector<4xf32>
  vector.print %11 : vector<4xi1>
  return
}

func.func @main() {
  %0 = arith.constant dense<[-17, 40, 7, 2147483647]> : vector<4xi32>
  %1 = arith.constant dense<[5, 3, 7, 31]> : vector<4xi32>
  call @integers(%0, %1) : (vector<4xi32>, vector<4xi32>) -> ()
  %2 = arith.constant dense<[1.5, -7.25, 2.0, 0x7FC00000]> : vector<4xf32>
  %3 = arith.constant dense<[4.0, -8.0, 2.0, 1.0]> : vector<4xf32>
  call @floats(%2, %3) : (vector<4xf32>, vector<4xf32>) -> ()
  return
}
