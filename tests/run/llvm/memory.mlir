!pair = !llvm.struct<(i8, array<2 x f32>)>
!lanes = vector<4xi32>
!mask = vector<4xi1>

func.func @aggregates(%count: i32) {
  %p = llvm.alloca %count x !pair {alignment = 64} : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %p : !llvm.ptr
  %x = llvm.mlir.constant(2.5 : f32) : f32
  %blank = llvm.mlir.poison : !pair
  %filled = llvm.insertvalue %x, %blank[1, 1] : !pair
  %last = llvm.getelementptr %p[2] : (!llvm.ptr) -> !llvm.ptr, !pair
  llvm.store volatile %filled, %last : !pair, !llvm.ptr
  %back = llvm.load volatile %last : !llvm.ptr -> !pair
  %row = llvm.extractvalue %back[1] : !pair
  %0 = llvm.extractvalue %row[1] : !llvm.array<2 x f32>
  vector.print %0 : f32
  %address = llvm.ptrtoint %p : !llvm.ptr to i6
  vector.print %address : i6
  llvm.intr.lifetime.end %p : !llvm.ptr
  return
}

func.func @show(%p: !llvm.ptr) {
  %0 = llvm.load %p {alignment = 4} : !llvm.ptr -> !lanes
  vector.print %0 : !lanes
  return
}

func.func @runs(%p: !llvm.ptr, %q: !llvm.ptr) {
  %byte = llvm.mlir.constant(1 : i8) : i8
  %16 = llvm.mlir.constant(16 : i32) : i32
  %8 = llvm.mlir.constant(8 : i64) : i64
  "llvm.intr.memset"(%q, %byte, %16) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
  "llvm.intr.memcpy"(%q, %p, %8) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %second = llvm.getelementptr %q[1] : (!llvm.ptr) -> !llvm.ptr, i32
  "llvm.intr.memmove"(%second, %q, %8) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.prefetch"(%q) <{cache = 1 : i32, hint = 3 : i32, rw = 0 : i32}> : (!llvm.ptr) -> ()
  call @show(%q) : (!llvm.ptr) -> ()
  return
}

func.func @masked(%p: !llvm.ptr, %q: !llvm.ptr, %mask: !mask) {
  %others = llvm.mlir.constant(dense<-1> : !lanes) : !lanes
  %backwards = llvm.mlir.constant(dense<[3, 2, 1, 0]> : !lanes) : !lanes
  %ps = llvm.getelementptr %p[%backwards] : (!llvm.ptr, !lanes) -> vector<4x!llvm.ptr>, i32
  %0 = llvm.intr.masked.load %p, %mask, %others {alignment = 4 : i32} : (!llvm.ptr, !mask, !lanes) -> !lanes
  vector.print %0 : !lanes
  %1 = llvm.intr.masked.gather %ps, %mask, %others {alignment = 4 : i32} : (vector<4x!llvm.ptr>, !mask, !lanes) -> !lanes
  vector.print %1 : !lanes
  %2 = "llvm.intr.masked.expandload"(%p, %mask, %others) : (!llvm.ptr, !mask, !lanes) -> !lanes
  vector.print %2 : !lanes
  llvm.intr.masked.store %1, %q, %mask {alignment = 4 : i32} : !lanes, !mask into !llvm.ptr
  call @show(%q) : (!llvm.ptr) -> ()
  "llvm.intr.masked.compressstore"(%0, %q, %mask) : (!lanes, !llvm.ptr, !mask) -> ()
  call @show(%q) : (!llvm.ptr) -> ()
  llvm.intr.masked.scatter %2, %ps, %mask {alignment = 4 : i32} : !lanes, !mask into vector<4x!llvm.ptr>
  call @show(%p) : (!llvm.ptr) -> ()
  return
}

func.func @main() {
  %1 = llvm.mlir.constant(1 : i32) : i32
  %3 = llvm.mlir.constant(3 : i32) : i32
  call @aggregates(%3) : (i32) -> ()
  %stack = llvm.intr.stacksave : !llvm.ptr
  %p = llvm.alloca %1 x !lanes : (i32) -> !llvm.ptr
  %q = llvm.alloca %1 x !lanes : (i32) -> !llvm.ptr
  %tens = llvm.mlir.constant(dense<[10, 20, 30, 40]> : !lanes) : !lanes
  %mask = llvm.mlir.constant(dense<[false, true, false, true]> : !mask) : !mask
  llvm.store %tens, %p : !lanes, !llvm.ptr
  call @runs(%p, %q) : (!llvm.ptr, !llvm.ptr) -> ()
  call @masked(%p, %q, %mask) : (!llvm.ptr, !llvm.ptr, !mask) -> ()
  llvm.intr.stackrestore %stack : !llvm.ptr
  return
}
