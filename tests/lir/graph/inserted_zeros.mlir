// The image is not spread out in a buffer, whose 12008 bytes would be cleared first.
// flags: --fast-math
// check-not: 12008
func.func @upsampled(%x: tensor<1x1x1000xf32>, %y: memref<1x1x3000xf32>) {
  %zero = arith.constant 0.0 : f32
  %weights = arith.constant dense<[[[1.5, 2.5, 3.5]]]> : tensor<1x1x3xf32>
  %zeros = tensor.splat %zero : tensor<1x1x3002xf32>
  %spread = tensor.insert_slice %x into %zeros[0, 0, 2] [1, 1, 1000] [1, 1, 3]
      : tensor<1x1x1000xf32> into tensor<1x1x3002xf32>
  %start = tensor.splat %zero : tensor<1x1x3000xf32>
  %sums = linalg.conv_1d_ncw_fcw ins(%spread, %weights : tensor<1x1x3002xf32>, tensor<1x1x3xf32>)
      outs(%start : tensor<1x1x3000xf32>) -> tensor<1x1x3000xf32>
  bufferization.materialize_in_destination %sums in writable %y : (tensor<1x1x3000xf32>, memref<1x1x3000xf32>) -> ()
  return
}
