// upstream: cannot, because these are the names of 2020
spv.module Logical GLSL450 {
  spv.globalVariable @pair : !spv.ptr<!spv.struct<i8, !spv.array<2xf32>>, Private>

  spv.func @main() -> f32 "None" {
    %1 = spv.constant 1 : i32
    %rows = spv.constant [dense<[1.0, 2.0]> : vector<2xf32>, dense<[3.0, 6.25]> : vector<2xf32>] : !spv.array<2xvector<2xf32>>
    %x = spv.CompositeExtract %rows[1 : i32, 1 : i32] : !spv.array<2xvector<2xf32>>
    %pair = spv._address_of @pair : !spv.ptr<!spv.struct<i8, !spv.array<2xf32>>, Private>
    %cell = spv.AccessChain %pair[%1, %1] : !spv.ptr<!spv.struct<i8, !spv.array<2xf32>>, Private>, i32, i32
    spv.Store "Private" %cell, %x : f32
    %y = spv.Load "Private" %cell : f32
    %root = spv.GLSL.Sqrt %y : f32
    spv.ReturnValue %root : f32
  }
}
