func.func @f(%a: tensor<2x3xf32>) {
  %0 = stablehlo.dot_general %a, %a, contracting_dims = [1] x [0] // error: needs contracting dimensions of the same sizes
    : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2x2xf32>) {
  %0 = stablehlo.convolution(%a, %a) // error: name each of 3 dimensions once
    dim_numbers = [b, f, 1]x[o, i, 0]->[b, f, 0], window = {}
    {batch_group_count = 1, feature_group_count = 1} : (tensor<2x2x2xf32>, tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2x2xf32>) {
  %0 = stablehlo.convolution(%a, %a) // error: cannot divide 2 into 3 groups
    dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {}
    {batch_group_count = 1, feature_group_count = 3} : (tensor<2x2x2xf32>, tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x2x2xf32>) {
  %0 = stablehlo.convolution(%a, %a) // error: needs `tensor<2x2x1xf32>`
    dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {}
    {batch_group_count = 1, feature_group_count = 1} : (tensor<2x2x2xf32>, tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %x: tensor<f32>) {
  %0 = stablehlo.reduce(%a init: %x) applies stablehlo.add across dimensions = [0] // error: needs `tensor<3xf32>`
    : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %init: tensor<f32>) {
  %0 = "stablehlo.reduce"(%a, %init) ({ // error: needs a region that takes `f32`
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    stablehlo.return %x : tensor<i32>
  }) {dimensions = array<i64: 0>} : (tensor<2xf32>, tensor<f32>) -> tensor<i32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %init: tensor<f32>) {
  %0 = "stablehlo.reduce_window"(%a, %init) ({ // error: needs at least 1 in `window_dimensions`
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }) {window_dimensions = array<i64: 0>} : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = "stablehlo.sort"(%a) ({ // error: needs `tensor<i1>` as returned value 0
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.sort %a : tensor<2xf32> // error: has only the generic form
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0:2 = chlo.top_k(%a, k = 3) : tensor<2xf32> -> (tensor<3xf32>, tensor<3xi32>) // error: needs a `k` from 0
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %i: tensor<2xi32>) {
  %0 = "stablehlo.gather"(%a, %i) { // error: needs index vectors of length 1
    dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [0], start_index_map = [0]>,
    slice_sizes = array<i64: 1, 2>} : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %i: tensor<1xi32>, %b: tensor<3xf32>) {
  %0 = "stablehlo.scatter"(%a, %i, %b) ({ // error: needs updates that fit
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0]>}
    : (tensor<2xf32>, tensor<1xi32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  %0 = stablehlo.fft %a, type = RFFT, length = [3] : (tensor<2xf32>) -> tensor<2xcomplex<f32>> // error: does not fit
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  %0 = stablehlo.cholesky %a : tensor<2x3xf32> // error: needs square matrices
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %b: tensor<2xf32>) {
  %0 = "stablehlo.batch_norm_inference"(%a, %b, %b, %b, %b) // error: needs `tensor<3xf32>`
    {epsilon = 0.0 : f32, feature_index = 1} : (tensor<2x3xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<?xui64>) {
  %0:2 = stablehlo.rng_bit_generator %a, algorithm = PHILOX // error: a generator's state of symbolic size
    : (tensor<?xui64>) -> (tensor<?xui64>, tensor<2xf32>)
  return
}

// -----

func.func @f(%a: tensor<3xui64>) {
  %0:2 = stablehlo.rng_bit_generator %a, algorithm = THREE_FRY // error: needs a state of two `ui64`
    : (tensor<3xui64>) -> (tensor<3xui64>, tensor<2xf32>)
  return
}
