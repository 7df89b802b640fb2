spirv.module Logical GLSL450 {
  // The first divisor of `%n`, returned from inside a selection inside a loop.
  spirv.func @divisor(%n: i32) -> i32 "None" {
    %0 = spirv.Constant 0 : i32
    %1 = spirv.Constant 1 : i32
    %2 = spirv.Constant 2 : i32
    spirv.mlir.loop {
      spirv.Branch ^header(%2 : i32)
    ^header(%i: i32):
      %goes_on = spirv.SLessThan %i, %n : i32
      spirv.BranchConditional %goes_on [9, 1], ^body, ^merge
    ^body:
      %rest = spirv.SRem %n, %i : i32
      %divides = spirv.IEqual %rest, %0 : i32
      spirv.mlir.selection {
        spirv.BranchConditional %divides, ^found, ^merge
      ^found:
        spirv.ReturnValue %i : i32
      ^merge:
        spirv.mlir.merge
      }
      spirv.Branch ^continue
    ^continue:
      %next = spirv.IAdd %i, %1 : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge
    }
    spirv.ReturnValue %n : i32
  }

  // The sum of the first divisors of 91 and of 13.
  spirv.func @main() -> i32 "None" {
    %91 = spirv.Constant 91 : i32
    %13 = spirv.Constant 13 : i32
    spirv.FunctionCall @kernel() : () -> ()
    %a = spirv.FunctionCall @divisor(%91) : (i32) -> i32
    %b = spirv.FunctionCall @divisor(%13) : (i32) -> i32
    %sum = spirv.IAdd %a, %b : i32
    spirv.ReturnValue %sum : i32
  }

  spirv.func @kernel() "DontInline" {
    spirv.mlir.selection {
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @kernel
  spirv.ExecutionMode @kernel "LocalSize", 1, 1, 1
}
