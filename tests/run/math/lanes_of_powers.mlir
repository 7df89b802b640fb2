// upstream: cannot, because LLVM takes one exponent for all lanes
func.func private @powers(%a: vector<4xf32>, %n: vector<4xi8>) {
  %power = math.fpowi %a, %n : vector<4xf32>, vector<4xi8>
  vector.print %power : vector<4xf32>
  return
}

func.func @main() {
  %0 = arith.constant dense<[2.0, 2.0, -3.0, 1.0]> : vector<4xf32>
  %1 = arith.constant dense<[10, -2, 3, -128]> : vector<4xi8>
  call @powers(%0, %1) : (vector<4xf32>, vector<4xi8>) -> ()
  return
}
