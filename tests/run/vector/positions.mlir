// Extracts and inserts, at constant positions and with a dynamic lane.
func.func @reach(%cube: vector<2x2x3xi32>, %flags: vector<3xi1>, %lane: index) {
  %plane = vector.extract %cube[1] : vector<2x3xi32> from vector<2x2x3xi32>
  vector.print %plane : vector<2x3xi32>
  %all = vector.extract %plane[] : vector<2x3xi32> from vector<2x3xi32>
  %row = vector.extract %all[0] : vector<3xi32> from vector<2x3xi32>
  %fixed = vector.extract %cube[0, 1, 2] : i32 from vector<2x2x3xi32>
  %moving = vector.extract %cube[1, 1, %lane] : i32 from vector<2x2x3xi32>
  %a = vector.insert %row, %cube[0, 0] : vector<3xi32> into vector<2x2x3xi32>
  %b = vector.insert %fixed, %a[1, 0, %lane] : i32 into vector<2x2x3xi32>
  %c = vector.insert %moving, %b[0, 1, 0] : i32 into vector<2x2x3xi32>
  vector.print %c : vector<2x2x3xi32>

  %zero = arith.constant dense<0> : vector<i32>
  %point = vector.insert %moving, %zero[] : i32 into vector<i32>
  %only = vector.extract %point[] : i32 from vector<i32>
  vector.print %only : i32

  %flag = vector.extract %flags[%lane] : i1 from vector<3xi1>
  %other = arith.subi %lane, %lane : index
  %copied = vector.insert %flag, %flags[%other] : i1 into vector<3xi1>
  vector.print %copied : vector<3xi1>
  return
}

func.func @main() {
  %cube = arith.constant dense<[[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]]]> : vector<2x2x3xi32>
  %flags = arith.constant dense<[false, true, false]> : vector<3xi1>
  affine.for %lane = 1 to 3 {
    func.call @reach(%cube, %flags, %lane) : (vector<2x2x3xi32>, vector<3xi1>, index) -> ()
  }
  return
}
