// A recurrence along each row, which cannot be vectorised there.

!matrix = memref<?x?xf32>

func.func @kernel(%a: !matrix, %b: !matrix, %c: !matrix) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %side = memref.dim %c, %c0 : !matrix
  affine.for %i = 0 to %side {
    %last = affine.for %j = 0 to %side iter_args(%state = %zero) -> f32 {
      %decay = affine.load %a[%i, %j] : !matrix
      %input = affine.load %b[%i, %j] : !matrix
      %kept = arith.mulf %state, %decay : f32
      %next = arith.addf %kept, %input : f32
      affine.store %next, %c[%i, %j] : !matrix
      affine.yield %next : f32
    }
  }
  return
}
