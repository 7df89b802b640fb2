// Loops that carry more vectors than there are registers.

!wide = vector<72xi32>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %zeros = arith.constant dense<0> : !wide
  %one = arith.constant 1 : i32
  %table = memref.alloca() : memref<80xi32>
  affine.for %i = 0 to 80 {
    %number = arith.index_cast %i : index to i32
    memref.store %number, %table[%i] : memref<80xi32>
  }

  // Each lane is on its own, but all need the scalar.
  %apart:3 = scf.for %k = %c0 to %c5 step %c1 iter_args(%sum = %zeros, %weight = %one, %squares = %zeros)
      -> (!wide, i32, !wide) {
    %row = vector.load %table[%k] : memref<80xi32>, !wide
    %weights = vector.broadcast %weight : i32 to !wide
    %weighted = arith.muli %row, %weights : !wide
    %square = arith.muli %weighted, %weighted : !wide
    %next_sum = arith.addi %sum, %weighted : !wide
    %next_squares = arith.addi %squares, %square : !wide
    %next_weight = arith.addi %weight, %weight : i32
    scf.yield %next_sum, %next_weight, %next_squares : !wide, i32, !wide
  }
  vector.print %apart#0 : !wide
  vector.print %apart#1 : i32
  vector.print %apart#2 : !wide

  // Each needs the other.
  %linked:2 = scf.for %k = %c0 to %c5 step %c1 iter_args(%a = %apart#0, %b = %apart#2) -> (!wide, !wide) {
    %sum = arith.addi %a, %b : !wide
    scf.yield %b, %sum : !wide, !wide
  }
  vector.print %linked#1 : !wide
  return
}
