// upstream: cannot, because these came after MLIR 22

"llvm.mlir.global"() <{global_type = f32, linkage = #llvm.linkage<internal>, sym_name = "most", tls_mode = 0 : i64,
  value = 1.0 : f32}> ({}) : () -> ()

llvm.func @floats(%x: f32, %v: vector<4xf32>, %mask: vector<4xi1>) attributes {cold, nocallback, optsize} {
  %parts = llvm.intr.modf(%x) : (f32) -> !llvm.struct<(f32, f32)>
  %fraction = llvm.extractvalue %parts[0] : !llvm.struct<(f32, f32)>
  %whole = llvm.extractvalue %parts[1] : !llvm.struct<(f32, f32)>
  %most = llvm.intr.maximumnum(%fraction, %whole) fastmath<nnan> : (f32, f32) -> f32
  %least = llvm.intr.minimumnum(%fraction, %whole) : (f32, f32) -> f32
  %is_less = llvm.fcmp "olt" %least, %most fastmath<fast> : f32
  %chosen = llvm.select %is_less, %least, %most fastmath<fast> : i1, f32
  %wide = llvm.fpext %chosen fastmath<fast> : f32 to f64
  vector.print %most : f32
  vector.print %wide : f64
  %three = llvm.mlir.constant(3 : i32) : i32
  %0 = llvm.intr.vector.reduce.fmaximumnum(%v) : (vector<4xf32>) -> f32
  %1 = llvm.intr.vector.reduce.fminimumnum(%v) : (vector<4xf32>) -> f32
  %2 = "llvm.intr.vp.reduce.fmaximum"(%x, %v, %mask, %three) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  %3 = "llvm.intr.vp.reduce.fminimum"(%0, %v, %mask, %three) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  %all = vector.from_elements %0, %1, %2, %3 : vector<4xf32>
  vector.print %all : vector<4xf32>
  llvm.intr.fake.use %x, %v : f32, vector<4xf32>
  llvm.return
}

llvm.func @memory(%x: f32, %v: vector<4xf32>, %mask: vector<4xi1>) {
  %four = llvm.mlir.constant(4 : i32) : i32
  %cells = llvm.alloca %four x f32 {alignment = 16} : (i32) -> !llvm.ptr
  llvm.intr.masked.store(%v, %cells, %mask), alignment(4) <nontemporal> : vector<4xf32>, vector<4xi1> into !llvm.ptr
  llvm.store %x, %cells <alignment = 4, nontemporal> : f32, !llvm.ptr
  %back = llvm.intr.masked.load(%cells, %mask, %v), alignment(4) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  vector.print %back : vector<4xf32>
  %third = llvm.getelementptr inbounds inrange <i64, 0, 4> %cells[2] : (!llvm.ptr) -> !llvm.ptr, f32
  %start = llvm.ptrtoaddr %cells : !llvm.ptr to i64
  %end = llvm.ptrtoaddr %third : !llvm.ptr to i64
  %distance = llvm.sub %end, %start : i64
  vector.print %distance : i64
  %bits = llvm.load %third noundef range<i32, 0, 2000000000> <alignment = 4> : !llvm.ptr -> i32
  vector.print %bits : i32
  %most = llvm.mlir.addressof @most : !llvm.ptr
  %0 = llvm.atomicrmw ignore_denormal_mode fminimumnum %most, %x monotonic <alignment = 4> : !llvm.ptr, f32
  %1 = llvm.atomicrmw fmaximumnum %most, %0 monotonic : !llvm.ptr, f32
  vector.print %1 : f32
  llvm.br ^end loop_annotation = <mustProgress = true>
^end:
  llvm.return
}

llvm.func @overflowed() {
  llvm.intr.ubsantrap failureKind = 3
  llvm.unreachable
}

func.func @main() {
  %x = arith.constant -2.75 : f32
  %v = arith.constant dense<[1.0, 7.0, 2.0, 0x7FC00000]> : vector<4xf32>
  %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  llvm.call @floats(%x, %v, %mask) {cold} : (f32, vector<4xf32>, vector<4xi1>) -> ()
  llvm.call @memory(%x, %v, %mask) : (f32, vector<4xf32>, vector<4xi1>) -> ()
  %a = arith.constant -2 : i32
  %b = arith.constant 5 : i32
  %signed = llvm.intr.smulh(%a, %b) : (i32, i32) -> i32
  %unsigned = llvm.intr.umulh(%a, %b) : (i32, i32) -> i32
  vector.print %signed : i32
  vector.print %unsigned : i32
  return
}
