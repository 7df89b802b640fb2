// The distance from each row of one matrix to each of another, as plain loops.

!matrix = memref<?x?xf32>

func.func @kernel(%a: !matrix, %b: !matrix, %c: !matrix) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %side = memref.dim %c, %c0 : !matrix
  scf.for %i = %c0 to %side step %c1 {
    scf.for %j = %c0 to %side step %c1 {
      %total = scf.for %k = %c0 to %side step %c1 iter_args(%sum = %zero) -> f32 {
        %x = memref.load %a[%i, %k] : !matrix
        %y = memref.load %b[%j, %k] : !matrix
        %gap = arith.subf %x, %y : f32
        %square = arith.mulf %gap, %gap : f32
        %next = arith.addf %sum, %square : f32
        scf.yield %next : f32
      }
      %distance = math.sqrt %total : f32
      memref.store %distance, %c[%i, %j] : !matrix
    }
  }
  return
}
