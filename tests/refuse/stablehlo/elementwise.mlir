func.func @f(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  %0 = stablehlo.add %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32> // error: needs `tensor<2xf32>`, found `tensor<3xf32>`
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.and %a, %a : tensor<2xf32> // error: needs a tensor of integers or booleans
  return
}

// -----

func.func @f(%a: tensor<2xui8>) {
  %0 = stablehlo.abs %a : tensor<2xui8> // error: needs a tensor of signed integers
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.negate %a, %a : tensor<2xf32> // error: needs 1 operand, found 2
  return
}

// -----

func.func @f(%a: f32) {
  %0 = stablehlo.negate %a : f32 // error: needs a tensor, found `f32`
  return
}

// -----

func.func @f(%a: tensor<2xi7>) {
  %0 = stablehlo.negate %a : tensor<2xi7> // error: needs elements that StableHLO has
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.compare LT, %a, %a, SIGNED : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1> // error: cannot compare `f32` as SIGNED
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.compare LESS, %a, %a : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1> // error: expected one of EQ
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.select %a, %a, %a : tensor<2xf32>, tensor<2xf32> // error: needs `tensor<2xi1>`
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %b: tensor<2x3xf32>) {
  %0 = chlo.broadcast_add %a, %b : (tensor<2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32> // error: cannot broadcast sizes 2 and 3
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.convert %a : (tensor<2xf32>) -> tensor<3xi8> // error: needs `tensor<2xi8>`
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.bitcast_convert %a : (tensor<2xf32>) -> tensor<2xi8> // error: needs `tensor<2x4xi8>`
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.reduce_precision %a, format = e0m2 : tensor<2xf32> // error: needs at least 1 bit of exponent
  return
}
