// The Levenshtein distance of two strings, with one row of the table at a time.
// arg a: 2200xi8 uniform 97 101
// arg b: 2400xi8 uniform 97 101
// arg row: 2401xi32 uniform 0 1
func.func @kernel(%a: memref<?xi8>, %b: memref<?xi8>, %row: memref<?xi32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %m = memref.dim %a, %c0 : memref<?xi8>
  %n = memref.dim %b, %c0 : memref<?xi8>
  affine.for %j = 0 to affine_map<()[n] -> (n + 1)>()[%n] {
    %0 = arith.index_cast %j : index to i32
    affine.store %0, %row[%j] : memref<?xi32>
  }
  affine.for %i = 0 to %m {
    %letter = affine.load %a[%i] : memref<?xi8>
    %corner = affine.load %row[0] : memref<?xi32>
    %first = arith.addi %corner, %one : i32
    affine.store %first, %row[0] : memref<?xi32>
    %end = affine.for %j = 0 to %n iter_args(%diagonal = %corner) -> (i32) {
      %other = affine.load %b[%j] : memref<?xi8>
      %left = affine.load %row[%j] : memref<?xi32>
      %above = affine.load %row[%j + 1] : memref<?xi32>
      %differs = arith.cmpi ne, %letter, %other : i8
      %cost = arith.extui %differs : i1 to i32
      %replaced = arith.addi %diagonal, %cost : i32
      %1 = arith.minsi %left, %above : i32
      %inserted = arith.addi %1, %one : i32
      %least = arith.minsi %replaced, %inserted : i32
      affine.store %least, %row[%j + 1] : memref<?xi32>
      affine.yield %above : i32
    }
  }
  return
}
