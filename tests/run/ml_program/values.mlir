// upstream: cannot, because it bufferizes only globals of tensors, and lets a store change a loaded tensor.

ml_program.global private @table(dense<[10, 20]> : tensor<2xi32>) : tensor<2xi32>
ml_program.global private mutable @state : tensor<2xi32>
ml_program.global private mutable @scale(1.5 : f32) : f32

func.func @main() {
  %c1 = arith.constant 1 : index
  %table = ml_program.global_load_const @table : tensor<2xi32>
  ml_program.global_store @state = %table : tensor<2xi32>
  %before = ml_program.global_load @state : tensor<2xi32>
  %twice = arith.addi %table, %table : tensor<2xi32>
  ml_program.global_store @state = %twice : tensor<2xi32>
  %after = ml_program.global_load @state : tensor<2xi32>
  %old = tensor.extract %before[%c1] : tensor<2xi32>
  %new = tensor.extract %after[%c1] : tensor<2xi32>
  vector.print %old : i32
  vector.print %new : i32

  %scale = ml_program.global_load @scale : f32
  %square = arith.mulf %scale, %scale : f32
  ml_program.global_store @scale = %square : f32
  %stored = ml_program.global_load @scale : f32
  vector.print %stored : f32
  return
}
