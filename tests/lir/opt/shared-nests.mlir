// The equal nests of a large function become one function, and one that differs becomes another.
// check: call @steps.nest0(
// check: call @steps.nest1(
// check: call @steps.nest0(
// check-not: nest2

!matrix = memref<?x?xf32>

func.func @steps(%a: !matrix, %b: !matrix, %c: !matrix) {
  linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%c : !matrix)
  linalg.add ins(%a, %b : !matrix, !matrix) outs(%c : !matrix)
  linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%c : !matrix)
  return
}
