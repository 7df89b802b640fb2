// The recipe for each of these dialects cannot lower these ops, so it is not given.

func.func @f(%a: tensor<?xf32>) {
  %0 = tosa.dim %a {axis = 0 : i32} : (tensor<?xf32>) -> !tosa.shape<1> // error: MLIR cannot lower it
  return
}
// -----
func.func @f(%a: tensor<4xf32>) {
  %0 = "tosa.custom"(%a) {operator_name = "mine"} : (tensor<4xf32>) -> tensor<4xf32> // error: MLIR cannot lower it
  return
}
// -----
#sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
func.func @f(%path: !llvm.ptr) {
  %0 = sparse_tensor.new %path : !llvm.ptr to tensor<?xf32, #sparse> // error: calls MLIR's own library
  return
}
// -----
func.func @f(%a: tensor<f32>) {
  %0 = mhlo.abs %a : tensor<f32> // error: Export the program as StableHLO
  return
}
// -----
func.func @f(%a: tensor<2xf32>) {
  %0 = sdy.all_gather [{"x"}] %a out_sharding=<@mesh, [{}]> : tensor<2xf32> // error: without `shard_map`
  return
}
