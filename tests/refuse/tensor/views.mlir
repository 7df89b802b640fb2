func.func @f(%a: tensor<2x3xf32>, %i: index) {
  %0 = tensor.extract %a[%i] : tensor<2x3xf32> // error: needs 2 ind
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %x: f32) {
  %0 = tensor.insert %x into %a[] : tensor<4xf32> // error: needs 1 index
  return
}

// -----

func.func @f(%a: tensor<f32>, %i: index) {
  %0 = tensor.dim %a, %i : tensor<f32> // error: needs a tensor with a dimension
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  %0 = tensor.rank %a : memref<4xf32> // error: needs a tensor
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = tensor.cast %a : tensor<4xf32> to tensor<5xf32> // error: needs one shape
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = tensor.cast %a : tensor<4xf32> to tensor<?xi32> // error: needs elements of `f32`
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = tensor.bitcast %a : tensor<4xf32> to tensor<4xi64> // error: of the same width
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = tensor.expand_shape %a [[0, 1]] output_shape [2, 3] : tensor<4xf32> into tensor<2x3xf32> // error: multiply to 6, not 4
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  %0 = tensor.collapse_shape %a [[1, 0]] : tensor<2x3xf32> into tensor<6xf32> // error: in order
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %s: tensor<2xindex>) {
  %0 = tensor.reshape %a(%s) : (tensor<4xf32>, tensor<2xindex>) -> tensor<2x3xf32> // error: as many elements
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %s: tensor<?xindex>) {
  %0 = tensor.reshape %a(%s) : (tensor<4xf32>, tensor<?xindex>) -> tensor<?xf32> // error: a shape of length 1
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = tensor.extract_slice %a[2] [3] [1] : tensor<4xf32> to tensor<3xf32> // error: reaches index 4
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  %0 = tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : tensor<2x3xf32> to tensor<2xf32> // error: needs `tensor<2x2xf32>` as its slice
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<2xi32>) {
  %0 = tensor.insert_slice %b into %a[0] [2] [1] : tensor<2xi32> into tensor<4xf32> // error: needs elements of `f32`
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = scf.forall (%i) in (1) shared_outs(%out = %a) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %out into %a[0] [4] [1] : tensor<4xf32> into tensor<4xf32> // error: one of the `shared_outs`
    }
  }
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %at: tensor<5x2xindex>) {
  %0 = tensor.gather %a[%at] gather_dims([1, 0]) : (tensor<2x3xf32>, tensor<5x2xindex>) -> tensor<5xf32> // error: needs increasing dimensions
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %at: tensor<5x2xindex>) {
  %0 = tensor.gather %a[%at] gather_dims([1]) : (tensor<2x3xf32>, tensor<5x2xindex>) -> tensor<5x2xf32> // error: whose last size is 1
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %at: tensor<5x1xindex>) {
  %0 = tensor.gather %a[%at] gather_dims([1]) : (tensor<2x3xf32>, tensor<5x1xindex>) -> tensor<5x3xf32> // error: `tensor<5x2x1xf32>` or `tensor<5x2xf32>`
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %at: tensor<4x1xindex>) {
  %0 = tensor.scatter %a into %a[%at] scatter_dims([0]) : (tensor<4xf32>, tensor<4xf32>, tensor<4x1xindex>) -> tensor<4xf32> // error: needs `unique`
  return
}
