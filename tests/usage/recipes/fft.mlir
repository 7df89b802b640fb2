// The one stage of a transform of two points, which gives their sum and their difference.

func.func @main() -> tensor<2xf32> {
  %stage = arith.constant 1 : index
  %real = arith.constant dense<[3.0, 1.0]> : tensor<2xf32>
  %imaginary = arith.constant dense<0.0> : tensor<2xf32>
  %y:2 = iree_linalg_ext.fft ins(%stage : index) outs(%real, %imaginary : tensor<2xf32>, tensor<2xf32>) : tensor<2xf32>, tensor<2xf32>
  return %y#0 : tensor<2xf32>
}
