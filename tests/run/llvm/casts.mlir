// not for: s390x, because a bitcast between lane widths follows the byte order

func.func @casts(%a: i32, %x: f32, %v: vector<4xi32>) {
  %0 = llvm.sext %a : i32 to i64
  vector.print %0 : i64
  %1 = llvm.zext %a : i32 to i64
  vector.print %1 : i64
  %2 = llvm.trunc %a : i32 to i8
  vector.print %2 : i8
  %3 = llvm.uitofp nneg %1 : i64 to f64
  vector.print %3 : f64
  %4 = llvm.sitofp %a : i32 to f32
  vector.print %4 : f32
  %5 = llvm.fpext %x : f32 to f64
  vector.print %5 : f64
  %6 = llvm.fptrunc %3 : f64 to f32
  vector.print %6 : f32
  %7 = llvm.fptosi %4 : f32 to i16
  vector.print %7 : i16
  %8 = llvm.fptoui %x : f32 to i64
  vector.print %8 : i64
  %9 = llvm.bitcast %x : f32 to i32
  vector.print %9 : i32
  %10 = llvm.bitcast %v : vector<4xi32> to vector<2xi64>
  vector.print %10 : vector<2xi64>
  %11 = llvm.bitcast %a : i32 to vector<4xi8>
  vector.print %11 : vector<4xi8>
  %12 = llvm.trunc %v : vector<4xi32> to vector<4xi1>
  vector.print %12 : vector<4xi1>
  %13 = llvm.bitcast %12 : vector<4xi1> to i4
  vector.print %13 : i4
  return
}

func.func @pointers(%a: i32) {
  %p = llvm.inttoptr %a : i32 to !llvm.ptr
  %q = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %0 = llvm.ptrtoint %q : !llvm.ptr<1> to i64
  vector.print %0 : i64
  %null = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.icmp "ugt" %p, %null : !llvm.ptr
  vector.print %1 : i1
  return
}

func.func @main() {
  %0 = arith.constant -300 : i32
  %1 = arith.constant 2.75 : f32
  %2 = arith.constant dense<[-17, 40, 7, 2147483647]> : vector<4xi32>
  call @casts(%0, %1, %2) : (i32, f32, vector<4xi32>) -> ()
  call @pointers(%0) : (i32) -> ()
  return
}
