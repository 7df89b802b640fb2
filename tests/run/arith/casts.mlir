func.func private @narrow(%a: i11) {
  %extsi_i64 = arith.extsi %a : i11 to i64
  vector.print %extsi_i64 : i64
  %extui_i12 = arith.extui %a : i11 to i12
  vector.print %extui_i12 : i12
  %trunci_i3 = arith.trunci %a : i11 to i3
  vector.print %trunci_i3 : i3
  %trunci_i1 = arith.trunci %a : i11 to i1
  vector.print %trunci_i1 : i1
  %sitofp_f16 = arith.sitofp %a : i11 to f16
  vector.print %sitofp_f16 : f16
  %uitofp_bf16 = arith.uitofp %a : i11 to bf16
  vector.print %uitofp_bf16 : bf16
  %index_cast_index = arith.index_cast %a : i11 to index
  vector.print %index_cast_index : index
  %index_castui_index = arith.index_castui %a : i11 to index
  vector.print %index_castui_index : index
  return
}

func.func private @wide(%a: i64) {
  %sitofp_f32 = arith.sitofp %a : i64 to f32
  vector.print %sitofp_f32 : f32
  %uitofp_f32 = arith.uitofp %a : i64 to f32
  vector.print %uitofp_f32 : f32
  %uitofp_f64 = arith.uitofp %a : i64 to f64
  vector.print %uitofp_f64 : f64
  %bitcast_f64 = arith.bitcast %a : i64 to f64
  vector.print %bitcast_f64 : f64
  return
}

func.func private @index(%a: index) {
  %index_cast_i8 = arith.index_cast %a : index to i8
  vector.print %index_cast_i8 : i8
  %index_castui_i33 = arith.index_castui %a : index to i33
  vector.print %index_castui_i33 : i33
  return
}

func.func private @float(%a: f32) {
  %extf_f64 = arith.extf %a : f32 to f64
  vector.print %extf_f64 : f64
  %truncf_f16 = arith.truncf %a : f32 to f16
  vector.print %truncf_f16 : f16
  %truncf_bf16 = arith.truncf %a : f32 to bf16
  vector.print %truncf_bf16 : bf16
  %fptosi_i9 = arith.fptosi %a : f32 to i9
  vector.print %fptosi_i9 : i9
  %fptoui_i8 = arith.fptoui %a : f32 to i8
  vector.print %fptoui_i8 : i8
  %fptoui_i64 = arith.fptoui %a : f32 to i64
  vector.print %fptoui_i64 : i64
  %bitcast_i32 = arith.bitcast %a : f32 to i32
  vector.print %bitcast_i32 : i32
  return
}

func.func @main() {
  %0 = arith.constant -771 : i11
  call @narrow(%0) : (i11) -> ()
  %1 = arith.constant -4611686018427387001 : i64
  call @wide(%1) : (i64) -> ()
  %2 = arith.constant -200 : index
  call @index(%2) : (index) -> ()
  %3 = arith.constant 201.77 : f32
  call @float(%3) : (f32) -> ()
  return
}
