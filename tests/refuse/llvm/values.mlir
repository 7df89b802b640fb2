func.func @f(%a: index) {
  %0 = llvm.add %a, %a : index // error: needs an LLVM type
  return
}

// -----

llvm.func @f(%a: f32) {
  %0 = llvm.mul %a, %a : f32 // error: signless integers
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  %0 = llvm.fadd %a, %a : i32 // error: floats
  llvm.return
}

// -----

llvm.func @f(%a: f32) {
  %0 = llvm.icmp "eq" %a, %a : f32 // error: integers or pointers
  llvm.return
}

// -----

llvm.func @f(%a: f32) {
  %0 = llvm.fcmp "eq" %a, %a : f32 // error: one of _false
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  %0 = llvm.sext %a : i32 to i16 // error: a wider one
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  %0 = llvm.bitcast %a : i32 to f64 // error: cannot read the bits
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.bitcast %p : !llvm.ptr to i64 // error: cannot read the bits
  llvm.return
}

// -----

llvm.func @f(%a: f32) {
  %0 = llvm.inttoptr %a : f32 to !llvm.ptr // error: cannot turn
  llvm.return
}

// -----

llvm.func @f() {
  %0 = llvm.mlir.constant(1 : i32) : f32 // error: is no `f32`
  llvm.return
}

// -----

llvm.func @f() {
  %0 = llvm.mlir.constant(dense<1> : vector<3xi32>) : vector<2xi32> // error: is no `vector
  llvm.return
}

// -----

llvm.func @f() {
  %0 = llvm.mlir.constant("abc") : !llvm.array<2 x i8> // error: is no `!llvm.array
  llvm.return
}

// -----

llvm.func @f(%a: !llvm.struct<(i32)>) {
  %0 = llvm.extractvalue %a[1] : !llvm.struct<(i32)> // error: has no member 1
  llvm.return
}

// -----

llvm.func @f(%a: !llvm.array<2 x i8>, %b: i8) {
  %0 = llvm.insertvalue %b, %a[0, 0] : !llvm.array<2 x i8> // error: has no member 0
  llvm.return
}

// -----

llvm.func @f() {
  %0 = llvm.mlir.undef : !llvm.array<100000 x i8> // error: unsupported: a value of type
  llvm.return
}

// -----

llvm.func @f(%a: vector<2xi32>) {
  %0 = llvm.shufflevector %a, %a [4] : vector<2xi32> // error: only lanes below 4
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  %0 = llvm.extractelement %a[%a : i32] : i32 // error: a vector
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  %0 = llvm.intr.sqrt(%a) : (i32) -> i32 // error: floats
  llvm.return
}

// -----

llvm.func @f(%a: i24) {
  %0 = llvm.intr.bswap(%a) : (i24) -> i24 // error: even number of bytes
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  %0 = "llvm.intr.sadd.with.overflow"(%a, %a) : (i32, i32) -> i32 // error: a struct of
  llvm.return
}

// -----

llvm.func @f(%a: vector<2xi32>) {
  %0 = "llvm.intr.vector.reduce.add"(%a) : (vector<2xi32>) -> i64 // error: needs `i32`
  llvm.return
}

// -----

func.func @f(%a: memref<2xf32>) {
  %0 = builtin.unrealized_conversion_cast %a : memref<2xf32> to !llvm.ptr // error: held differently
  return
}

// -----

func.func @f(%a: f8E5M2) {
  %0 = llvm.fadd %a, %a : f8E5M2 // error: an LLVM type
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  %0 = llvm.ptrtoaddr %p : !llvm.ptr to i32 // error: cannot turn
  return
}

// -----

func.func @f(%a: f32) {
  %0 = llvm.intr.modf(%a) : (f32) -> f32 // error: a struct of
  return
}

// -----

func.func @f(%a: f32) {
  %0 = llvm.intr.smulh(%a, %a) : (f32, f32) -> f32 // error: integers
  return
}
