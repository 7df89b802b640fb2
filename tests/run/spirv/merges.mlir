// upstream: cannot, because its conversion to LLVM lacks `spirv.Unreachable`
spirv.func @clamp(%n: i32, %most: i32) -> i32 "None" {
  %is_large = spirv.SGreaterThan %n, %most : i32
  %0 = spirv.mlir.selection -> i32 {
    spirv.BranchConditional %is_large, ^merge(%most : i32), ^merge(%n : i32)
  ^merge(%chosen: i32):
    spirv.mlir.merge %chosen : i32
  }
  // Nothing reaches the end of this one.
  spirv.mlir.selection control(Flatten) {
    spirv.BranchConditional %is_large, ^large, ^small
  ^large:
    spirv.ReturnValue %0 : i32
  ^small:
    spirv.ReturnValue %n : i32
  ^merge:
    spirv.mlir.merge
  }
  spirv.Unreachable
}

spirv.func @main() -> i32 "None" {
  %5 = spirv.Constant 5 : i32
  %70 = spirv.Constant 70 : i32
  %900 = spirv.Constant 900 : i32
  %a = spirv.FunctionCall @clamp(%5, %70) : (i32, i32) -> i32
  %b = spirv.FunctionCall @clamp(%900, %70) : (i32, i32) -> i32
  %sum = spirv.IAdd %a, %b : i32
  spirv.ReturnValue %sum : i32
}
