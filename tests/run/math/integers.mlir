func.func private @bits(%a: vector<4xi13>) {
  %absi = math.absi %a : vector<4xi13>
  vector.print %absi : vector<4xi13>
  %ctlz = math.ctlz %a : vector<4xi13>
  vector.print %ctlz : vector<4xi13>
  %cttz = math.cttz %a : vector<4xi13>
  vector.print %cttz : vector<4xi13>
  %ctpop = math.ctpop %a : vector<4xi13>
  vector.print %ctpop : vector<4xi13>
  return
}

func.func private @powers(%a: vector<8xi32>, %b: vector<8xi32>) {
  %ipowi = math.ipowi %a, %b : vector<8xi32>
  vector.print %ipowi : vector<8xi32>
  return
}

func.func private @float_powers(%a: f32, %n: i32) {
  %c5 = arith.constant 5 : i32
  %minus = arith.constant -2 : i32
  %c0 = arith.constant 0 : i32
  %any = math.fpowi %a, %n : f32, i32
  vector.print %any : f32
  %fifth = math.fpowi %a, %c5 : f32, i32
  vector.print %fifth : f32
  %inverse = math.fpowi %a, %minus : f32, i32
  vector.print %inverse : f32
  %one = math.fpowi %a, %c0 : f32, i32
  vector.print %one : f32
  return
}

func.func @main() {
  %0 = arith.constant dense<[0, 1, -96, 2048]> : vector<4xi13>
  call @bits(%0) : (vector<4xi13>) -> ()
  %1 = arith.constant dense<[3, -2, 7, 0, 1, -1, -1, 5]> : vector<8xi32>
  %2 = arith.constant dense<[13, 5, 0, 0, -4, -3, -2, -1]> : vector<8xi32>
  call @powers(%1, %2) : (vector<8xi32>, vector<8xi32>) -> ()
  %3 = arith.constant -1.5 : f32
  %4 = arith.constant -7 : i32
  call @float_powers(%3, %4) : (f32, i32) -> ()
  return
}
