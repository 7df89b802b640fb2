spirv.func @f() "None" {
  %0 = spirv.Variable : !spirv.ptr<f32, Private> // error: storage class Function
  spirv.Return
}

// -----

spirv.func @f(%a: f32) "None" {
  %0 = spirv.Variable init(%a) : !spirv.ptr<f32, Function> // error: starts from a constant
  spirv.Return
}

// -----

spirv.func @f(%p: !spirv.ptr<f32, Function>) "None" {
  %0 = spirv.Load "Input" %p : f32 // error: is used here as
  spirv.Return
}

// -----

spirv.func @f(%p: !spirv.ptr<!spirv.struct<(f32)>, Function>, %i: i32) "None" {
  %0 = spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.struct<(f32)>, Function>, i32 -> !spirv.ptr<f32, Function> // error: needs a constant as its index
  spirv.Return
}

// -----

spirv.func @f(%a: i32) "None" {
  spirv.FunctionCall @f() : () -> () // error: needs 1 argument
  spirv.Return
}

// -----

spirv.func @f() -> i32 "None" {
  spirv.Return // error: needs 1 operand
}

// -----

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @g : f32 // error: needs a `!spirv.ptr`
}

// -----

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @g : !spirv.ptr<f32, Function> // error: cannot have the storage class
}

// -----

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @g : !spirv.ptr<f32, Workgroup> // error: unsupported: a global of the storage class
}

// -----

spirv.func @f() "None" {
  spirv.mlir.selection { // error: needs a header
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @f() "None" {
  spirv.mlir.selection { // error: needs `spirv.mlir.merge`
    spirv.Branch ^last
  ^last:
    spirv.Return
  }
  spirv.Return
}

// -----

spirv.func @f() "None" {
  spirv.mlir.loop { // error: needs an entry, a header
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
