// Equal nests become one kernel, whichever buffers they have, and one that differs becomes another.
// flags: --cpu generic
// check: kernel @steps.kernel0(
// check: kernel @steps.kernel1(
// check: kernel @steps.kernel0(
// check-not: kernel2

!matrix = memref<?x?xf32>

func.func @steps(%a: !matrix, %b: !matrix, %c: !matrix) {
  linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%c : !matrix)
  linalg.add ins(%a, %b : !matrix, !matrix) outs(%c : !matrix)
  linalg.matmul ins(%c, %b : !matrix, !matrix) outs(%a : !matrix)
  return
}
