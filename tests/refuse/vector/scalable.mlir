func.func @f(%a: vector<[4]xf32>, %b: vector<4xf32>) {
  %0 = vector.scalable.insert %b, %a[2] : vector<4xf32> into vector<[4]xf32> // error: a multiple of 4
  return
}
// -----
func.func @f(%a: vector<[4]xf32>, %b: vector<4xf32>) {
  %0 = vector.scalable.insert %b, %b[0] : vector<4xf32> into vector<4xf32> // error: needs a scalable vector
  return
}
// -----
func.func @f(%a: vector<[4]xf32>, %b: vector<4xf32>) {
  %0 = vector.scalable.extract %a[0] : vector<2xi32> from vector<[4]xf32> // error: needs `vector<2xf32>`
  return
}
// -----
func.func @f() {
  %0 = "vector.vscale"() : () -> i64 // error: needs `index`
  return
}
// -----
func.func @f(%a: vector<[4]xf32>, %b: vector<4xf32>) {
  %0 = vector.broadcast %b : vector<4xf32> to vector<[4]xf32> // error: stretch those of size 1
  return
}
// -----
func.func @f(%a: vector<[4]xf32>, %b: vector<4xf32>) {
  %0 = vector.shape_cast %a : vector<[4]xf32> to vector<2x2xf32> // error: scalable dimension
  return
}
// -----
func.func @f(%a: vector<[4]xf32>, %b: vector<4xf32>) {
  %0 = vector.bitcast %a : vector<[4]xf32> to vector<4xi32> // error: which dimensions are scalable
  return
}
// -----
func.func @f(%a: vector<[4]xf32>, %b: vector<4xf32>) {
  %0 = vector.shuffle %a, %a [0, 1] : vector<[4]xf32>, vector<[4]xf32> // error: not scalable
  return
}
// -----
func.func @f(%a: vector<[4]xf32>, %b: vector<4xf32>) {
  %0 = vector.extract_strided_slice %a {offsets = [0], sizes = [2], strides = [1]} : vector<[4]xf32> to vector<[2]xf32> // error: the whole of a scalable
  return
}
// -----
func.func @f(%a: vector<[4]xf32>, %b: vector<4xf32>) {
  %0 = vector.outerproduct %a, %b : vector<[4]xf32>, vector<4xf32> // error: a scalable second operand
  return
}
// -----
func.func @f() {
  %0 = vector.constant_mask [2] : vector<[4]xi1> // error: none or all
  return
}
// -----
llvm.func @f(%a: vector<[4]xf32>, %b: vector<4xf32>) {
  %0 = llvm.shufflevector %a, %a [0, 1, 0, 0] : vector<[4]xf32> // error: only lane 0
  llvm.return
}
// -----
llvm.func @f(%a: vector<[4]xf32>, %b: vector<4xf32>) {
  %0 = llvm.intr.vector.insert %a, %b[0] : vector<[4]xf32> into vector<4xf32> // error: a scalable part of a fixed vector
  llvm.return
}
// -----
llvm.func @f() {
  %0 = llvm.intr.stepvector : vector<[4]xf32> // error: gives integers
  llvm.return
}
// -----
llvm.func @f(%a: i32, %b: i64) {
  %0 = llvm.intr.get.active.lane.mask %a, %b : i32, i64 to vector<4xi1> // error: needs `i32`
  llvm.return
}
// -----
llvm.func @f() -> i32 vscale_range(2, 2) { // error: unsupported: a `vscale_range`
  %0 = "llvm.intr.vscale"() : () -> i32
  llvm.return %0 : i32
}
// -----
// flags: --target aarch64-unknown-linux-gnu
func.func @f(%a: vector<[4]xf32>) { // error: whose `vscale` is the CPU's
  return
}
