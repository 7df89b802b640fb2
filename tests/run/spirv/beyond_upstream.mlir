// upstream: cannot, because its conversion to LLVM lacks these ops, or gets a field of all bits wrong

func.func @integers(%a: vector<4xi32>, %b: vector<4xi32>, %x: i32, %zero: i32, %all: i32) {
  %0 = spirv.SNegate %a : vector<4xi32>
  vector.print %0 : vector<4xi32>
  %1 = spirv.GL.SAbs %a : vector<4xi32>
  vector.print %1 : vector<4xi32>
  %2 = spirv.GL.UMax %a, %b : vector<4xi32>
  vector.print %2 : vector<4xi32>
  %3 = spirv.GL.UMin %a, %b : vector<4xi32>
  vector.print %3 : vector<4xi32>
  %4 = spirv.VectorExtractDynamic %a[%x] : vector<4xi32>, i32
  vector.print %4 : i32
  %5 = spirv.VectorInsertDynamic %x, %a[%x] : vector<4xi32>, i32
  vector.print %5 : vector<4xi32>
  %6 = spirv.CompositeConstruct %x, %4 : (i32, i32) -> vector<2xi32>
  vector.print %6 : vector<2xi32>
  %7 = spirv.CompositeConstruct %all, %6, %x : (i32, vector<2xi32>, i32) -> vector<4xi32>
  vector.print %7 : vector<4xi32>
  %8 = spirv.BitFieldSExtract %a, %zero, %all : vector<4xi32>, i32, i32
  vector.print %8 : vector<4xi32>
  %9 = spirv.BitFieldSExtract %a, %x, %zero : vector<4xi32>, i32, i32
  vector.print %9 : vector<4xi32>
  return
}

func.func @floats(%a: vector<4xf32>, %b: vector<4xf32>) {
  %0 = spirv.Ordered %a, %b : vector<4xf32>
  vector.print %0 : vector<4xi1>
  %1 = spirv.Unordered %a, %b : vector<4xf32>
  vector.print %1 : vector<4xi1>
  %2 = spirv.GL.Pow %b, %b : vector<4xf32>
  vector.print %2 : vector<4xf32>
  %3 = spirv.GL.Fma %b, %b, %b : vector<4xf32>
  vector.print %3 : vector<4xf32>
  return
}

func.func @main() {
  %0 = arith.constant dense<[-17, 40, 7, 2147483647]> : vector<4xi32>
  %1 = arith.constant dense<[5, 3, 7, 31]> : vector<4xi32>
  %2 = arith.constant 2 : i32
  %3 = arith.constant 0 : i32
  %4 = arith.constant 32 : i32
  call @integers(%0, %1, %2, %3, %4) : (vector<4xi32>, vector<4xi32>, i32, i32, i32) -> ()
  %5 = arith.constant dense<[1.5, -7.25, 2.0, 0x7FC00000]> : vector<4xf32>
  %6 = arith.constant dense<[4.0, -8.0, 2.0, 1.0]> : vector<4xf32>
  call @floats(%5, %6) : (vector<4xf32>, vector<4xf32>) -> ()
  return
}
