func.func @f(%a: tensor<2x3xf32>) {
  %0 = stablehlo.custom_call @lapack_sgesdd_ffi(%a) : (tensor<2x3xf32>) -> tensor<2xf32> // error: the custom call `@lapack_sgesdd_ffi`
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = "stablehlo.all_gather"(%a) : (tensor<2xf32>) -> tensor<2xf32> // error: compiles for one device
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = "stablehlo.outfeed"(%a) : (tensor<2xf32>) -> !stablehlo.token // error: needs the framework's runtime
  return
}

// -----

func.func @f(%a: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  %0 = stablehlo.negate %a : tensor<2x!quant.uniform<i8:f32, 0.5>> // error: the quantised type
  return
}

// -----

func.func @f(%a: tensor<*xf32>) {
  %0 = stablehlo.negate %a : tensor<*xf32> // error: on unranked tensors
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.exponential %a // error: a tolerance as the `result_accuracy`
    {result_accuracy = #stablehlo.result_accuracy<ulps = 1, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>}
    : tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = "stablehlo.dot_general"(%a, %a) // error: `lhs_sparse` in the `dot_dimension_numbers`
    {dot_dimension_numbers = #stablehlo.dot<lhs_sparse = [0]>} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<?xcomplex<f32>>) {
  %0 = stablehlo.fft %a, type = FFT, length = [1000000000] // error: an FFT of over
    : (tensor<?xcomplex<f32>>) -> tensor<?xcomplex<f32>>
  return
}
