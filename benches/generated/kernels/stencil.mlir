// A weighted sum of each cell's four neighbours.

!matrix = memref<?x?xf32>

func.func @kernel(%a: !matrix, %b: !matrix, %c: !matrix) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %side = memref.dim %c, %c0 : !matrix
  affine.for %i = 1 to affine_map<()[n] -> (n - 1)>()[%side] {
    affine.for %j = 1 to affine_map<()[n] -> (n - 1)>()[%side] {
      %north = affine.load %a[%i - 1, %j] : !matrix
      %south = affine.load %a[%i + 1, %j] : !matrix
      %west = affine.load %a[%i, %j - 1] : !matrix
      %east = affine.load %a[%i, %j + 1] : !matrix
      %weight = affine.load %b[%i, %j] : !matrix
      %down = arith.addf %north, %south : f32
      %across = arith.addf %west, %east : f32
      %sum = arith.addf %down, %across : f32
      %weighted = arith.mulf %sum, %weight : f32
      affine.store %weighted, %c[%i, %j] : !matrix
    }
  }
  return
}
