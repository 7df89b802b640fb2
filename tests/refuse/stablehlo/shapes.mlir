func.func @f(%a: tensor<2x3xf32>) {
  %0 = stablehlo.reshape %a : (tensor<2x3xf32>) -> tensor<5xf32> // error: needs as many elements
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  %shape = stablehlo.constant dense<4> : tensor<2xi32>
  %0 = stablehlo.dynamic_reshape %a, %shape : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<?x?xf32> // error: needs as many
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.broadcast_in_dim %a, dims = [1] : (tensor<2xf32>) -> tensor<2x3xf32> // error: needs size 1, or that of its result
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  %0 = stablehlo.transpose %a, dims = [1, 1] : (tensor<2x3xf32>) -> tensor<2x3xf32> // error: needs distinct dimensions below 2
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  %0 = stablehlo.reverse %a, dims = [2] : tensor<2x3xf32> // error: needs distinct dimensions below 2
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  %0 = stablehlo.concatenate %a, %a, dim = 1 : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32> // error: needs `tensor<2x6xf32>`
  return
}

// -----

func.func @f() {
  %0 = stablehlo.iota dim = 1 : tensor<2xf32> // error: needs a dimension below 1
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.slice %a [1:3] : (tensor<2xf32>) -> tensor<2xf32> // error: cannot take 1:3
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.slice %a [0:2:0] : (tensor<2xf32>) -> tensor<2xf32> // error: needs at least 1 in `strides`
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %i: tensor<i32>) {
  %0 = stablehlo.dynamic_slice %a, %i, sizes = [3] : (tensor<2xf32>, tensor<i32>) -> tensor<2xf32> // error: needs a slice that fits
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.dynamic_update_slice %a, %a : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32> // error: needs 1 start index
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %x: tensor<f32>) {
  %0 = stablehlo.pad %a, %x, low = [-2], high = [-1], interior = [0] // error: gives a negative size
    : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return
}
