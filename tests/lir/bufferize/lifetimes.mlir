// A temporary is freed after its last read.
// flags: -O0
// check: alloc
// check: fneg
// check: alloc
// check: fabs
// check: free
// check: fmul
func.func @chain(%a: tensor<64xf32>) -> tensor<64xf32> {
  %negated = arith.negf %a : tensor<64xf32>
  %empty = tensor.empty() : tensor<64xf32>
  %size = linalg.abs ins(%negated : tensor<64xf32>) outs(%empty : tensor<64xf32>) -> tensor<64xf32>
  %square = arith.mulf %size, %size : tensor<64xf32>
  return %square : tensor<64xf32>
}
