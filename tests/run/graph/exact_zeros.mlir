// Without --fast-math, the zeros between an image's cells are skipped only where that changes no bit.

func.func @finite(%x: tensor<1x1x4xf32>) -> tensor<1x1x8xf32> attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  %first = arith.constant 0.0 : f32
  %weights = arith.constant dense<[[[2.0, 3.0]]]> : tensor<1x1x2xf32>
  %zeros = tensor.splat %zero : tensor<1x1x9xf32>
  %spread = tensor.insert_slice %x into %zeros[0, 0, 1] [1, 1, 4] [1, 1, 2] : tensor<1x1x4xf32> into tensor<1x1x9xf32>
  %start = tensor.splat %first : tensor<1x1x8xf32>
  %y = linalg.conv_1d_ncw_fcw ins(%spread, %weights : tensor<1x1x9xf32>, tensor<1x1x2xf32>)
      outs(%start : tensor<1x1x8xf32>) -> tensor<1x1x8xf32>
  return %y : tensor<1x1x8xf32>
}

// Zero times infinity is NaN.
func.func @infinite_weight(%x: tensor<1x1x4xf32>) -> tensor<1x1x8xf32> attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  %first = arith.constant 0.0 : f32
  %weights = arith.constant dense<[[[2.0, 0x7F800000]]]> : tensor<1x1x2xf32>
  %zeros = tensor.splat %zero : tensor<1x1x9xf32>
  %spread = tensor.insert_slice %x into %zeros[0, 0, 1] [1, 1, 4] [1, 1, 2] : tensor<1x1x4xf32> into tensor<1x1x9xf32>
  %start = tensor.splat %first : tensor<1x1x8xf32>
  %y = linalg.conv_1d_ncw_fcw ins(%spread, %weights : tensor<1x1x9xf32>, tensor<1x1x2xf32>)
      outs(%start : tensor<1x1x8xf32>) -> tensor<1x1x8xf32>
  return %y : tensor<1x1x8xf32>
}

// Each output that is -0 so far becomes +0 by its product with an inserted zero.
func.func @from_minus_zero(%x: tensor<1x1x4xf32>) -> tensor<1x1x8xf32> attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  %first = arith.constant -0.0 : f32
  %weights = arith.constant dense<[[[2.0, 3.0]]]> : tensor<1x1x2xf32>
  %zeros = tensor.splat %zero : tensor<1x1x9xf32>
  %spread = tensor.insert_slice %x into %zeros[0, 0, 1] [1, 1, 4] [1, 1, 2] : tensor<1x1x4xf32> into tensor<1x1x9xf32>
  %start = tensor.splat %first : tensor<1x1x8xf32>
  %y = linalg.conv_1d_ncw_fcw ins(%spread, %weights : tensor<1x1x9xf32>, tensor<1x1x2xf32>)
      outs(%start : tensor<1x1x8xf32>) -> tensor<1x1x8xf32>
  return %y : tensor<1x1x8xf32>
}

func.func @main() {
  %x = arith.constant dense<[[[1.0, -0.0, 5.0, 7.0]]]> : tensor<1x1x4xf32>
  %finite = call @finite(%x) : (tensor<1x1x4xf32>) -> tensor<1x1x8xf32>
  call @print(%finite) : (tensor<1x1x8xf32>) -> ()
  %infinite_weight = call @infinite_weight(%x) : (tensor<1x1x4xf32>) -> tensor<1x1x8xf32>
  call @print(%infinite_weight) : (tensor<1x1x8xf32>) -> ()
  %from_minus_zero = call @from_minus_zero(%x) : (tensor<1x1x4xf32>) -> tensor<1x1x8xf32>
  call @print(%from_minus_zero) : (tensor<1x1x8xf32>) -> ()
  return
}

// A NaN is printed as 99, since its sign differs between machines.
func.func @print(%y: tensor<1x1x8xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %mark = arith.constant dense<99.0> : vector<8xf32>
  %row = vector.transfer_read %y[%c0, %c0, %c0], %zero : tensor<1x1x8xf32>, vector<8xf32>
  %is_nan = arith.cmpf uno, %row, %row : vector<8xf32>
  %shown = arith.select %is_nan, %mark, %row : vector<8xi1>, vector<8xf32>
  vector.print %shown : vector<8xf32>
  return
}
