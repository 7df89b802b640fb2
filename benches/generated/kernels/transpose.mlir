// A transposition.

!matrix = memref<?x?xf32>

func.func @kernel(%a: !matrix, %b: !matrix, %c: !matrix) attributes {llvm.emit_c_interface} {
  linalg.transpose ins(%a : !matrix) outs(%c : !matrix) permutation = [1, 0]
  return
}
