!record = !spirv.struct<(i8, !spirv.array<3 x i32>)>

// Each digit of the result comes by another way.
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @record : !spirv.ptr<!record, Private>

  spirv.func @append(%digits: i32, %digit: i32) -> i32 "None" {
    %10 = spirv.Constant 10 : i32
    %0 = spirv.IMul %digits, %10 : i32
    %1 = spirv.IAdd %0, %digit : i32
    spirv.ReturnValue %1 : i32
  }

  spirv.func @main() -> i32 "None" {
    %1 = spirv.Constant 1 : i32
    %2 = spirv.Constant 2 : i32
    %variable = spirv.Variable init(%2) : !spirv.ptr<i32, Function>
    %a = spirv.Load "Function" %variable ["Volatile"] : i32

    %record = spirv.mlir.addressof @record : !spirv.ptr<!record, Private>
    %cell = spirv.AccessChain %record[%1, %a] : !spirv.ptr<!record, Private>, i32, i32 -> !spirv.ptr<i32, Private>
    %7 = spirv.Constant 7 : i32
    spirv.Store "Private" %cell, %7 ["Aligned", 1] : i32
    %whole = spirv.Load "Private" %record : !record
    %b = spirv.CompositeExtract %whole[1 : i32, 2 : i32] : !record
    %ab = spirv.FunctionCall @append(%a, %b) : (i32, i32) -> i32

    %blank = spirv.Undef : !record
    %filled = spirv.CompositeInsert %1, %blank[1 : i32, 0 : i32] : i32 into !record
    %c = spirv.CompositeExtract %filled[1 : i32, 0 : i32] : !record
    %abc = spirv.FunctionCall @append(%ab, %c) : (i32, i32) -> i32

    %pair = spirv.Constant dense<[3, 4]> : vector<2xi32>
    %changed = spirv.CompositeInsert %7, %pair[0 : i32] : i32 into vector<2xi32>
    %mixed = spirv.VectorShuffle [0xffffffff : i32, 3 : i32, 0 : i32] %pair, %changed
        : vector<2xi32>, vector<2xi32> -> vector<3xi32>
    %d = spirv.CompositeExtract %mixed[1 : i32] : vector<3xi32>
    %abcd = spirv.FunctionCall @append(%abc, %d) : (i32, i32) -> i32
    spirv.ReturnValue %abcd : i32
  }
}
