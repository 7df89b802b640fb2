func.func @f(%a: tensor<4xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [3] into %b : tensor<4xf32> -> tensor<2x3xf32> // error: needs a `padding_value`
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<3x2xf32>) {
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %b : tensor<4xf32> -> tensor<3x2xf32> // error: needs `tensor<2x2xf32>`
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<2x3xf32>, %x: i32) {
  %0 = linalg.pack %a padding_value(%x : i32) inner_dims_pos = [0] inner_tiles = [3] into %b : tensor<4xf32> -> tensor<2x3xf32> // error: needs `f32`
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<?x?xf32>) {
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [0] into %b : tensor<4xf32> -> tensor<?x?xf32> // error: tiles of a positive size
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<2x2xf32>) {
  %0 = linalg.unpack %b inner_dims_pos = [1] inner_tiles = [2] into %a : tensor<2x2xf32> -> tensor<4xf32> // error: distinct dimensions below 1
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  %0 = linalg.unpack %a outer_dims_perm = [0] inner_dims_pos = [] inner_tiles = [] into %a : tensor<2x3xf32> -> tensor<2x3xf32> // error: needs all 2 dimensions
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %b: memref<2x2xf32>) {
  linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] // error: cannot mix memrefs and tensors
    into %b : tensor<4xf32> -> memref<2x2xf32>
  return
}
