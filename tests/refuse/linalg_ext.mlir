func.func @f(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %c: tensor<2xf32>) {
  %0:2 = tm_tensor.scan dimension(2) inclusive(true) // error: needs a dimension below 2
      ins(%a : tensor<2x3xf32>) outs(%b, %c : tensor<2x3xf32>, tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    tm_tensor.yield %x : f32
  } -> tensor<2x3xf32>, tensor<2xf32>
  return
}
// -----
func.func @f(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %c: tensor<3xf32>) {
  %0:2 = tm_tensor.scan dimension(1) inclusive(true) // error: needs an accumulator of the input
      ins(%a : tensor<2x3xf32>) outs(%b, %c : tensor<2x3xf32>, tensor<3xf32>) {
  ^bb0(%x: f32, %y: f32):
    tm_tensor.yield %x : f32
  } -> tensor<2x3xf32>, tensor<3xf32>
  return
}
// -----
func.func @f(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = tm_tensor.scan dimension(1) inclusive(true) // error: needs 2 inits, found 1
      ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) {
  ^bb0(%x: f32, %y: f32):
    tm_tensor.yield %x : f32
  } -> tensor<2x3xf32>
  return
}
// -----
func.func @f(%a: tensor<2x3xf32>, %b: tensor<2x3xf64>, %c: tensor<2xf32>) {
  %0:2 = iree_linalg_ext.scan dimension(1) inclusive(true) // error: needs elements of `f32`
      ins(%a : tensor<2x3xf32>) outs(%b, %c : tensor<2x3xf64>, tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<2x3xf64>, tensor<2xf32>
  return
}
// -----
func.func @f(%a: memref<2x3xf32>, %b: tensor<2x3xf32>, %c: tensor<2xf32>) {
  %0:2 = iree_linalg_ext.scan dimension(1) inclusive(true) // error: cannot mix memrefs and tensors
      ins(%a : memref<2x3xf32>) outs(%b, %c : tensor<2x3xf32>, tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<2x3xf32>, tensor<2xf32>
  return
}
// -----
func.func @f(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %c: tensor<2xf32>) {
  %0:2 = iree_linalg_ext.scan dimension(1) // error: as its `inclusive`
      ins(%a : tensor<2x3xf32>) outs(%b, %c : tensor<2x3xf32>, tensor<2xf32>) {
  ^bb0(%x: f32, %y: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<2x3xf32>, tensor<2xf32>
  return
}
// -----
func.func @f(%a: tensor<3xf32>, %b: tensor<4xf32>) {
  %0:2 = tm_tensor.sort dimension(0) // error: needs one shape
      outs(%a, %b : tensor<3xf32>, tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    %less = arith.cmpf olt, %x, %y : f32
    tm_tensor.yield %less : i1
  } -> tensor<3xf32>, tensor<4xf32>
  return
}
// -----
func.func @f(%a: tensor<3xf32>, %b: tensor<3xf32>) {
  %0:2 = tm_tensor.sort dimension(0) // error: needs 4 block arguments, found 2
      outs(%a, %b : tensor<3xf32>, tensor<3xf32>) {
  ^bb0(%x: f32, %y: f32):
    %less = arith.cmpf olt, %x, %y : f32
    tm_tensor.yield %less : i1
  } -> tensor<3xf32>, tensor<3xf32>
  return
}
// -----
func.func @f(%a: tensor<3xf32>, %b: tensor<3xf32>) {
  %0 = tm_tensor.sort dimension(0) // error: needs 0 inputs, found 1
      ins(%a : tensor<3xf32>) outs(%b : tensor<3xf32>) {
  ^bb0(%x: f32, %y: f32):
    %less = arith.cmpf olt, %x, %y : f32
    tm_tensor.yield %less : i1
  } -> tensor<3xf32>
  return
}
// -----
func.func @f(%a: tensor<*xf32>) {
  %0 = iree_linalg_ext.sort dimension(0) // error: needs a ranked memref or tensor
      outs(%a : tensor<*xf32>) {
  ^bb0(%x: f32, %y: f32):
    %less = arith.cmpf olt, %x, %y : f32
    iree_linalg_ext.yield %less : i1
  } -> tensor<*xf32>
  return
}
// -----
func.func @f(%a: tensor<3xf32>) {
  %0 = iree_linalg_ext.sort dimension(0) // error: needs `tensor<3xf32>` as result 0
      outs(%a : tensor<3xf32>) {
  ^bb0(%x: f32, %y: f32):
    %less = arith.cmpf olt, %x, %y : f32
    iree_linalg_ext.yield %less : i1
  } -> tensor<4xf32>
  return
}
// -----
func.func @f(%a: tensor<2x9xf32>, %b: tensor<3x3xf32>, %c: tensor<3x3xi32>) {
  %0:2 = tm_tensor.topk dimension(1) // error: but for dimension 1
      ins(%a : tensor<2x9xf32>) outs(%b, %c : tensor<3x3xf32>, tensor<3x3xi32>) {
  ^bb0(%x: f32, %y: f32):
    %less = arith.cmpf olt, %x, %y : f32
    tm_tensor.yield %less : i1
  } -> tensor<3x3xf32>, tensor<3x3xi32>
  return
}
// -----
func.func @f(%a: tensor<9xf32>, %b: tensor<3xf32>, %c: tensor<3xf32>) {
  %0:2 = iree_linalg_ext.topk dimension(0) // error: needs integers as indices
      ins(%a : tensor<9xf32>) outs(%b, %c : tensor<3xf32>, tensor<3xf32>) {
  ^bb0(%x: f32, %y: f32):
    %less = arith.cmpf olt, %x, %y : f32
    iree_linalg_ext.yield %less : i1
  } -> tensor<3xf32>, tensor<3xf32>
  return
}
// -----
func.func @f(%a: tensor<9xf32>, %b: tensor<8xi32>, %c: tensor<3xf32>, %d: tensor<3xi32>) {
  %0:2 = iree_linalg_ext.topk dimension(0) // error: needs one shape
      ins(%a, %b : tensor<9xf32>, tensor<8xi32>) outs(%c, %d : tensor<3xf32>, tensor<3xi32>) {
  ^bb0(%x: f32, %y: f32):
    %less = arith.cmpf olt, %x, %y : f32
    iree_linalg_ext.yield %less : i1
  } -> tensor<3xf32>, tensor<3xi32>
  return
}
// -----
func.func @f(%a: tensor<5xf32>, %b: tensor<5x2xi32>, %c: tensor<3x3xf32>) {
  %0 = tm_tensor.scatter {dimension_map = array<i64: 0, 0>} unique_indices(true) // error: needs distinct dimensions below 2
      ins(%a, %b : tensor<5xf32>, tensor<5x2xi32>) outs(%c : tensor<3x3xf32>) {
  ^bb0(%x: f32, %y: f32):
    tm_tensor.yield %x : f32
  } -> tensor<3x3xf32>
  return
}
// -----
func.func @f(%a: tensor<5xf32>, %b: tensor<4x1xi32>, %c: tensor<3xf32>) {
  %0 = tm_tensor.scatter {dimension_map = array<i64: 0>} unique_indices(true) // error: needs an index of depth 1 for each update
      ins(%a, %b : tensor<5xf32>, tensor<4x1xi32>) outs(%c : tensor<3xf32>) {
  ^bb0(%x: f32, %y: f32):
    tm_tensor.yield %x : f32
  } -> tensor<3xf32>
  return
}
// -----
func.func @f(%a: tensor<5xf32>, %b: tensor<5x1xi32>, %c: tensor<3x3xf32>) {
  %0 = tm_tensor.scatter {dimension_map = array<i64: 0>} unique_indices(true) // error: needs an index or a slice for dimension 1
      ins(%a, %b : tensor<5xf32>, tensor<5x1xi32>) outs(%c : tensor<3x3xf32>) {
  ^bb0(%x: f32, %y: f32):
    tm_tensor.yield %x : f32
  } -> tensor<3x3xf32>
  return
}
// -----
func.func @f(%a: tensor<5x4xf32>, %b: tensor<5xi32>, %c: tensor<3x3xf32>) {
  %0 = iree_linalg_ext.scatter dimension_map = [0] unique_indices(true) // error: needs updates whose slices fit
      ins(%a, %b : tensor<5x4xf32>, tensor<5xi32>) outs(%c : tensor<3x3xf32>) {
  ^bb0(%x: f32, %y: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<3x3xf32>
  return
}
// -----
func.func @f(%a: tensor<5xf32>, %b: tensor<5xf32>, %c: tensor<3xf32>) {
  %0 = iree_linalg_ext.scatter dimension_map = [0] unique_indices(true) // error: needs integers as indices
      ins(%a, %b : tensor<5xf32>, tensor<5xf32>) outs(%c : tensor<3xf32>) {
  ^bb0(%x: f32, %y: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<3xf32>
  return
}
// -----
func.func @f(%a: tensor<5xf32>, %b: tensor<5xi32>, %c: tensor<4xi1>, %d: tensor<3xf32>) {
  %0 = iree_linalg_ext.scatter dimension_map = [0] unique_indices(true) // error: needs a mask with an integer for each update
      ins(%a, %b, %c : tensor<5xf32>, tensor<5xi32>, tensor<4xi1>) outs(%d : tensor<3xf32>) {
  ^bb0(%x: f32, %y: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<3xf32>
  return
}
// -----
func.func @f(%a: tensor<3x4xf32>, %b: tensor<2x6xf32>, %c: tensor<2x5xf32>, %d: tensor<3x5xf32>) {
  %0 = tm_tensor.attention // error: needs size 4 in dimension 1
      ins(%a, %b, %c : tensor<3x4xf32>, tensor<2x6xf32>, tensor<2x5xf32>) outs(%d : tensor<3x5xf32>) -> tensor<3x5xf32>
  return
}
// -----
func.func @f(%a: tensor<3x4xf32>, %b: tensor<2x4xf32>, %c: tensor<2x5xf32>, %d: tensor<2xi1>, %e: tensor<3x5xf32>) {
  %0 = tm_tensor.attention // error: needs rank 2
      ins(%a, %b, %c, %d : tensor<3x4xf32>, tensor<2x4xf32>, tensor<2x5xf32>, tensor<2xi1>) outs(%e : tensor<3x5xf32>) -> tensor<3x5xf32>
  return
}
// -----
func.func @f(%a: tensor<4xf32>, %b: tensor<2x4xf32>, %c: tensor<2x5xf32>, %d: tensor<3x5xf32>) {
  %0 = tm_tensor.attention // error: needs a query of rank 2 or more
      ins(%a, %b, %c : tensor<4xf32>, tensor<2x4xf32>, tensor<2x5xf32>) outs(%d : tensor<3x5xf32>) -> tensor<3x5xf32>
  return
}
// -----
func.func @f(%a: tensor<3x4xi32>, %b: tensor<2x4xf32>, %c: tensor<2x5xf32>, %d: tensor<3x5xf32>) {
  %0 = tm_tensor.attention // error: needs floats
      ins(%a, %b, %c : tensor<3x4xi32>, tensor<2x4xf32>, tensor<2x5xf32>) outs(%d : tensor<3x5xf32>) -> tensor<3x5xf32>
  return
}
// -----
func.func @f(%a: tensor<3x4xf32>, %b: tensor<2x4xf32>, %c: tensor<2x5xf32>, %d: tensor<3x5xf32>) {
  %0 = tm_tensor.attention <is_causal = true> // error: the property `is_causal`
      ins(%a, %b, %c : tensor<3x4xf32>, tensor<2x4xf32>, tensor<2x5xf32>) outs(%d : tensor<3x5xf32>) -> tensor<3x5xf32>
  return
}
// -----
func.func @f(%a: tensor<3x4xf32>, %b: tensor<2x4xf32>, %c: tensor<2x5xf32>, %d: tensor<3x5xf32>) {
  %0 = tm_tensor.attention {scale = 2} // error: needs a float as its `scale`
      ins(%a, %b, %c : tensor<3x4xf32>, tensor<2x4xf32>, tensor<2x5xf32>) outs(%d : tensor<3x5xf32>) -> tensor<3x5xf32>
  return
}
// -----
func.func @f(%a: tensor<3x4xf32>, %b: tensor<2x4xf32>, %c: tensor<2x5xf32>, %d: f32, %e: tensor<3x5xf32>) {
  %0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(m, n, k, j) -> (m, k)>, affine_map<(m, n, k, j) -> (j, k)>]} // error: needs 5 indexing maps, found 2
      ins(%a, %b, %c, %d : tensor<3x4xf32>, tensor<2x4xf32>, tensor<2x5xf32>, f32) outs(%e : tensor<3x5xf32>) {
  ^bb0(%x: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<3x5xf32>
  return
}
// -----
func.func @f(%a: tensor<3x4xf32>, %b: tensor<2x4xf32>, %c: tensor<2x5xf32>, %d: f32, %e: tensor<3x5xf32>) {
  %0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(m, n, k, j) -> (m, k)>, affine_map<(m, n, k, j) -> (j, k + 1)>, affine_map<(m, n, k, j) -> (j, n)>, affine_map<(m, n, k, j) -> ()>, affine_map<(m, n, k, j) -> (m, n)>]} // error: a map that is no projected permutation
      ins(%a, %b, %c, %d : tensor<3x4xf32>, tensor<2x4xf32>, tensor<2x5xf32>, f32) outs(%e : tensor<3x5xf32>) {
  ^bb0(%x: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<3x5xf32>
  return
}
// -----
func.func @f(%a: tensor<3x4xf32>, %b: tensor<2x4xf32>, %c: tensor<2x5xf32>, %d: f32, %e: tensor<4xf32>, %f: tensor<3x5xf32>) {
  %0 = iree_linalg_ext.attention {indexing_maps = [affine_map<(m, n, k, j) -> (m, k)>, affine_map<(m, n, k, j) -> (j, k)>, affine_map<(m, n, k, j) -> (j, n)>, affine_map<(m, n, k, j) -> ()>, affine_map<(m, n, k, j) -> (k)>, affine_map<(m, n, k, j) -> (m, n)>]} // error: that describe two products
      ins(%a, %b, %c, %d, %e : tensor<3x4xf32>, tensor<2x4xf32>, tensor<2x5xf32>, f32, tensor<4xf32>) outs(%f : tensor<3x5xf32>) {
  ^bb0(%x: f32):
    iree_linalg_ext.yield %x : f32
  } -> tensor<3x5xf32>
  return
}
// -----
func.func @f() {
  %0 = iree_linalg_ext.index 0 : index // error: belongs directly in `iree_linalg_ext.attention`
  return
}
// -----
func.func @f() {
  tm_tensor.yield // error: belongs directly in an op of `tm_tensor`
}
