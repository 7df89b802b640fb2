// upstream: cannot, because MLIR 22 has dropped these spellings.
func.func @old(%v: vector<6xf32>, %x: f32, %lane: i32) {
  %filled = vector.splat %x : vector<2x2xf32>
  %point = splat %x : vector<f32>
  %only = vector.extractelement %point[] : vector<f32>
  %picked = vector.extractelement %v[%lane : i32] : vector<6xf32>
  %again = "vector.extractelement"(%v, %lane) : (vector<6xf32>, i32) -> f32
  %row = vector.extract %filled[1 : i32] : vector<2x2xf32>
  %last = "vector.extract"(%v) {position = [5]} : (vector<6xf32>) -> f32
  %changed = vector.insertelement %only, %v[%lane : i32] : vector<6xf32>
  %sum = vector.reduction "add", %changed : vector<6xf32> into f32
  %peak = vector.reduction <maxf>, %v : vector<6xf32> into f32
  %all = vector.from_elements %only, %picked, %again, %last, %sum, %peak : vector<6xf32>
  vector.print %all : vector<6xf32>
  %columns = vector.multi_reduction #vector.kind<mul>, %filled [0] : vector<2x2xf32> to vector<2xf32>
  %zipped = vector.interleave %row, %columns : vector<2xf32>
  vector.print %zipped : vector<4xf32>

  // Flat matrices lie a column after a column.
  %turned = vector.flat_transpose %v {rows = 2 : i32, columns = 3 : i32} : vector<6xf32> -> vector<6xf32>
  vector.print %turned : vector<6xf32>
  %product = vector.matrix_multiply %v, %v {lhs_rows = 2 : i32, lhs_columns = 3 : i32, rhs_columns = 2 : i32}
    : (vector<6xf32>, vector<6xf32>) -> vector<4xf32>
  vector.print %product : vector<4xf32>
  return
}

func.func @main() {
  %v = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : vector<6xf32>
  %x = arith.constant 0.5 : f32
  %lane = arith.constant 2 : i32
  call @old(%v, %x, %lane) : (vector<6xf32>, f32, i32) -> ()
  return
}
