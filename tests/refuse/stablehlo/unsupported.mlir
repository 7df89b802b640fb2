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

// -----

!t1 = tuple<tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>>
!t2 = tuple<!t1, !t1, !t1, !t1, !t1, !t1, !t1, !t1, !t1>
!t3 = tuple<!t2, !t2, !t2, !t2, !t2, !t2, !t2, !t2, !t2>
!t4 = tuple<!t3, !t3, !t3, !t3, !t3, !t3, !t3, !t3, !t3>
func.func private @g() -> !t4
func.func @f() {
  %0 = call @g() : () -> !t4 // error: a tuple of over 4096 tensors
  %1 = stablehlo.get_tuple_element %0[0] : (!t4) -> !t3
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %truth: tensor<i1>) {
  %0 = "stablehlo.sort"(%a) ({
  ^bb0(%x0: tensor<f32>, %y0: tensor<f32>):
    %1 = "stablehlo.sort"(%a) ({
    ^bb0(%x1: tensor<f32>, %y1: tensor<f32>):
      %2 = "stablehlo.sort"(%a) ({
      ^bb0(%x2: tensor<f32>, %y2: tensor<f32>):
        %3 = "stablehlo.sort"(%a) ({ // error: nest over 3 deep
        ^bb0(%x3: tensor<f32>, %y3: tensor<f32>):
          stablehlo.return %truth : tensor<i1>
        }) : (tensor<2xf32>) -> tensor<2xf32>
        stablehlo.return %truth : tensor<i1>
      }) : (tensor<2xf32>) -> tensor<2xf32>
      stablehlo.return %truth : tensor<i1>
    }) : (tensor<2xf32>) -> tensor<2xf32>
    stablehlo.return %truth : tensor<i1>
  }) : (tensor<2xf32>) -> tensor<2xf32>
  return
}
