// Bytes with zero points are multiplied as bytes, four at a time.
// flags: --target x86_64-linux-gnu --cpu x86-64-v3
// check: mulquads
func.func @product(%a: tensor<8x64xi8>, %za: i32, %zb: i32) -> tensor<8x32xi32> {
  %zero = arith.constant 0 : i32
  %start = tensor.splat %zero : tensor<8x32xi32>
  %weights = arith.constant dense<3> : tensor<64x32xi8>
  %sums = linalg.quantized_matmul ins(%a, %weights, %za, %zb : tensor<8x64xi8>, tensor<64x32xi8>, i32, i32)
      outs(%start : tensor<8x32xi32>) -> tensor<8x32xi32>
  return %sums : tensor<8x32xi32>
}
