func.func @print(%row: tensor<?xf32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = tensor.dim %row, %c0 : tensor<?xf32>
  scf.for %i = %c0 to %count step %c1 {
    %cell = tensor.extract %row[%i] : tensor<?xf32>
    %bits = arith.bitcast %cell : f32 to i32
    vector.print %bits : i32
  }
  vector.print punctuation <newline>
  return
}

func.func private @nothing() {
  return
}
