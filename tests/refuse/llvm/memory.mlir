llvm.func @f(%p: !llvm.ptr, %i: i32) {
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)> // error: needs a constant as its index
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.getelementptr %p[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, f32)> // error: names field 2
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.getelementptr %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, i32 // error: cannot index into `i32`
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: f32) {
  %0 = llvm.getelementptr %p[%i] : (!llvm.ptr, f32) -> !llvm.ptr, i32 // error: needs integers
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, tf32 // error: unsupported: the type `tf32`
  llvm.return
}

// -----

llvm.func @f(%n: i32) {
  %0 = llvm.alloca %n x i8 {alignment = 3} : (i32) -> !llvm.ptr // error: a power of two
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.load %p : !llvm.ptr // error: needs the type of its value
  llvm.return
}

// -----

llvm.func @f(%p: i64) {
  %0 = llvm.load %p : i64 -> i32 // error: an `!llvm.ptr`
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32 // error: ordering `release`
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  llvm.store %p, %p atomic release : !llvm.ptr, !llvm.ptr // error: needs an `alignment`
  llvm.return
}

// -----

llvm.func @f() {
  llvm.fence monotonic // error: ordering `monotonic`
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32) {
  %0 = llvm.atomicrmw fadd %p, %a monotonic : !llvm.ptr, i32 // error: cannot apply `fadd`
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: vector<2xf32>) {
  %0 = llvm.atomicrmw fadd %p, %a monotonic : !llvm.ptr, vector<2xf32> // error: unsupported: an atomic update of a vector
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i128) {
  %0 = llvm.atomicrmw add %p, %a monotonic : !llvm.ptr, i128 // error: unsupported: an atomic access
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: f32) {
  %0 = llvm.cmpxchg %p, %a, %a monotonic monotonic : !llvm.ptr, f32 // error: an integer or a pointer
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32) {
  "llvm.intr.memset"(%p, %a, %a) <{isVolatile = false}> : (!llvm.ptr, i32, i32) -> () // error: needs `i8`
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %m: vector<3xi1>) {
  %0 = llvm.intr.masked.load %p, %m {alignment = 4 : i32} : (!llvm.ptr, vector<3xi1>) -> vector<2xi32> // error: needs `vector<2xi1>`
  llvm.return
}
