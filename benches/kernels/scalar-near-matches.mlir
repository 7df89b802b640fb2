// For each pattern, at how many places of a text it occurs with at most six wrong letters.
// arg text: 1200000xi8 uniform 97 101
// arg patterns: 12x16xi8 uniform 97 101
// arg matches: 12xi32 uniform 0 1
func.func @kernel(%text: memref<?xi8>, %patterns: memref<?x16xi8>, %matches: memref<?xi32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %allowed = arith.constant 6 : i32
  %length = memref.dim %text, %c0 : memref<?xi8>
  %count = memref.dim %patterns, %c0 : memref<?x16xi8>
  affine.for %p = 0 to %count {
    %total = affine.for %at = 0 to affine_map<()[n] -> (n - 15)>()[%length] iter_args(%found = %zero) -> (i32) {
      %errors = affine.for %k = 0 to 16 iter_args(%wrong = %zero) -> (i32) {
        %0 = affine.load %text[%at + %k] : memref<?xi8>
        %1 = affine.load %patterns[%p, %k] : memref<?x16xi8>
        %differs = arith.cmpi ne, %0, %1 : i8
        %2 = arith.extui %differs : i1 to i32
        %3 = arith.addi %wrong, %2 : i32
        affine.yield %3 : i32
      }
      %near = arith.cmpi sle, %errors, %allowed : i32
      %4 = arith.extui %near : i1 to i32
      %5 = arith.addi %found, %4 : i32
      affine.yield %5 : i32
    }
    affine.store %total, %matches[%p] : memref<?xi32>
  }
  return
}
