spirv.func @f(%a: i1) "None" {
  %0 = spirv.IAdd %a, %a : i1 // error: needs integers
  spirv.Return
}

// -----

spirv.func @f(%a: vector<5xf32>) "None" {
  %0 = spirv.FAdd %a, %a : vector<5xf32> // error: a SPIR-V type
  spirv.Return
}

// -----

spirv.func @f(%a: i32) "None" {
  %0 = spirv.LogicalNot %a : i32 // error: needs truths
  spirv.Return
}

// -----

spirv.func @f(%a: f32) "None" {
  %0 = spirv.IEqual %a, %a : f32 // error: needs integers
  spirv.Return
}

// -----

spirv.func @f(%a: vector<2xi32>, %n: i32) "None" {
  %0 = spirv.ShiftLeftLogical %a, %n : vector<2xi32>, i32 // error: needs `vector<2xi32>`
  spirv.Return
}

// -----

spirv.func @f(%a: i32) "None" {
  %0 = spirv.SConvert %a : i32 to si32 // error: another width
  spirv.Return
}

// -----

spirv.func @f(%a: i32) "None" {
  %0 = spirv.ConvertFToS %a : i32 to i64 // error: cannot turn
  spirv.Return
}

// -----

spirv.func @f(%a: i32) "None" {
  %0 = spirv.Bitcast %a : i32 to i32 // error: another type
  spirv.Return
}

// -----

spirv.func @f(%a: vector<2xi32>) "None" {
  %0 = spirv.CompositeExtract %a[2 : i32] : vector<2xi32> // error: has no member 2
  spirv.Return
}

// -----

spirv.func @f(%a: vector<2xi32>, %x: f32) "None" {
  %0 = spirv.CompositeInsert %x, %a[0 : i32] : f32 into vector<2xi32> // error: needs `i32`
  spirv.Return
}

// -----

spirv.func @f(%a: i32) "None" {
  %0 = spirv.CompositeConstruct %a : (i32) -> vector<2xi32> // error: needs 2 lanes
  spirv.Return
}

// -----

spirv.func @f() "None" {
  %0 = spirv.Constant [1 : i32] : !spirv.array<2 x i32> // error: is no `!spirv.array
  spirv.Return
}
