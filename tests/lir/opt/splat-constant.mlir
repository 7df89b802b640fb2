// A splat is not loaded, so it need not be in the object.
// check: select
// check-not: 262144 bytes
// check-not: @__constant
func.func @f(%keep: tensor<256x256xi1>, %x: tensor<256x256xf32>) -> tensor<256x256xf32> {
  %zeros = arith.constant dense<0.0> : tensor<256x256xf32>
  %y = arith.select %keep, %x, %zeros : tensor<256x256xi1>, tensor<256x256xf32>
  return %y : tensor<256x256xf32>
}
