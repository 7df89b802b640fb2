func.func @f(%a: i32) {
  %0 = arith.adi %a, %a : i32 // error: Did you mean `arith.addi`?
  return
}
// -----
func.func @f(%a: tensor<f32>) {
  %0 = tosa.abs %a : (tensor<f32>) -> tensor<f32> // error: Lower it first: mlir-opt
  return
}
// -----
func.func @f(%a: !torch.vtensor<[2],f32>) {
  %0 = torch.aten.relu %a : !torch.vtensor<[2],f32> -> !torch.vtensor<[2],f32> // error: linalg-on-tensors
  return
}
// -----
gpu.module @kernels {} // error: compiles for CPUs
// -----
func.func @f() {
  omp.taskwait // error: unsupported: the op `omp.taskwait`
  return
}
// -----
func.func @f() {
  %0 = arith.addi %missing, %missing : i32 // error: `%missing` is not defined
  return
}
// -----
func.func @f(%a: i32) {
  %a = arith.addi %a, %a : i32 // error: defined twice
  return
}
// -----
func.func @f(%a: i32) {
  %0 = arith.addi %a, %a : i64 // error: has type `i32`, but is used here as `i64`
  return
}
// -----
func.func @f(%a: i32) {
  %0 = arith.addi %a#1, %a : i32 // error: there is no #1
  return
}
// -----
func.func @f(%a: i32) {
  %0 = arith.addi %a, %a // error: expected `:`
  return
}
// -----
func.func private @f(!missing) // error: the alias `!missing` is not defined
// -----
#one = 1
#one = 2 // error: defined twice
// -----
module attributes {a.b, a.b} {} // error: given twice
// -----
func.func @f() {
  %0 = arith.constant 256 : i8 // error: does not fit in `i8`
  return
}
// -----
func.func @f() {
  %0 = arith.constant 1 : f32 // error: add a decimal point
  return
}
// -----
func.func @f() {
  %0 = arith.constant dense<[1, 2]> : vector<3xi8> // error: 3 entries, but it has 2
  return
}
// -----
func.func @f() {
  %0 = arith.constant dense<"0x010203"> : vector<2xi16> // error: do not take 3 bytes
  return
}
// -----
func.func @f() {
  %0 = arith.constant dense_resource<missing> : vector<2xi16> // error: this file does not hold
  return
}
// -----
func.func @f() {
  vector.print str "\q" // error: the escapes in a string
  return
}
// -----
func.func private @f(vector<[0]xf32>) // error: sizes are static and positive
// -----
func.func private @f(memref<2xf32, strided<[1, 1]>>) // error: its layout has 2 dimensions
// -----
#map = affine_map<(i) -> (j)> // error: neither a dimension nor a symbol
// -----
#a0 = [1]
#a1 = [tensor<i1, #a0>, tensor<i1, #a0>, tensor<i1, #a0>, tensor<i1, #a0>, tensor<i1, #a0>, tensor<i1, #a0>, tensor<i1, #a0>, tensor<i1, #a0>, tensor<i1, #a0>, tensor<i1, #a0>]
#a2 = [tensor<i1, #a1>, tensor<i1, #a1>, tensor<i1, #a1>, tensor<i1, #a1>, tensor<i1, #a1>, tensor<i1, #a1>, tensor<i1, #a1>, tensor<i1, #a1>, tensor<i1, #a1>, tensor<i1, #a1>]
#a3 = [tensor<i1, #a2>, tensor<i1, #a2>, tensor<i1, #a2>, tensor<i1, #a2>, tensor<i1, #a2>, tensor<i1, #a2>, tensor<i1, #a2>, tensor<i1, #a2>, tensor<i1, #a2>, tensor<i1, #a2>]
#a4 = [tensor<i1, #a3>, tensor<i1, #a3>, tensor<i1, #a3>, tensor<i1, #a3>, tensor<i1, #a3>, tensor<i1, #a3>, tensor<i1, #a3>, tensor<i1, #a3>, tensor<i1, #a3>, tensor<i1, #a3>]
#a5 = [tensor<i1, #a4>, tensor<i1, #a4>, tensor<i1, #a4>, tensor<i1, #a4>, tensor<i1, #a4>, tensor<i1, #a4>, tensor<i1, #a4>, tensor<i1, #a4>, tensor<i1, #a4>, tensor<i1, #a4>]
#a6 = [tensor<i1, #a5>, tensor<i1, #a5>, tensor<i1, #a5>, tensor<i1, #a5>, tensor<i1, #a5>, tensor<i1, #a5>, tensor<i1, #a5>, tensor<i1, #a5>, tensor<i1, #a5>, tensor<i1, #a5>] // error: an alias of over
// -----
#deep = [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]
!seen = tensor<i1, #deep>
#deeper = [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[tensor<i1, #deep>]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]] // error: nesting more than
// -----
func.func @f(%c: i1) {
  "cf.cond_br"(%c)[^a, ^a] {operandSegmentSizes = dense<[0, 0, 0]> : vector<3xi0>} : (i1) -> () // error: a list of integers
^a:
  return
}
// -----
func.func @f() {
  %a#1 = arith.constant 1 : i32 // error: takes no result number
  return
}
// -----
{-# resources: {} #-} // error: expected `dialect_resources` or `external_resources`
// -----
{-# dialect_resources: {} external_resources: {} #-} // error: expected `#-}`
// -----
{-# external_resources: { tool: { depth: [1] } } #-} // error: expected a string, `true` or `false`
// -----
{-# dialect_resources: { builtin: { blob: "0x0300000001" } } #-} // error: a power of two
