ml_program.global private @g : tensor<4xf32> // error: needs a value, or else `mutable`

// -----

ml_program.global private mutable @g : tensor<?xf32> // error: unsupported: a global of type

// -----

ml_program.global private mutable @g : tensor<i32>
func.func @f() {
  %0 = ml_program.global_load @g : tensor<i64> // error: needs `tensor<i32>`
  return
}

// -----

ml_program.global private mutable @g : i32
func.func @f() {
  %0 = ml_program.global_load_const @g : i32 // error: cannot load a mutable global
  return
}

// -----

ml_program.global private @g(1 : i32) : i32
func.func @f(%x: i32) {
  ml_program.global_store @g = %x : i32 // error: needs a mutable global
  return
}
