func.func @f(%a: memref<2x3xf32>, %b: memref<4x2xf32>, %out: memref<2x2xf32>) {
  linalg.matmul // error: needs size 3 in dimension 0 of operand 1
    ins(%a, %b : memref<2x3xf32>, memref<4x2xf32>) outs(%out : memref<2x2xf32>)
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %out: memref<2x2xf32>) {
  linalg.matmul // error: needs 2 inputs and 1 init
    ins(%a : memref<2x2xf32>) outs(%out : memref<2x2xf32>)
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %b: memref<2x2xf32>, %out: memref<2xf32>) {
  linalg.matvec // error: needs rank 1 in operand 1
    ins(%a, %b : memref<2x2xf32>, memref<2x2xf32>) outs(%out : memref<2xf32>)
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %b: memref<2x2xf32>, %out: memref<2x2xf32>) {
  linalg.matmul {cast = #linalg.type_fn<round>} // error: needs cast_signed or cast_unsigned
    ins(%a, %b : memref<2x2xf32>, memref<2x2xf32>) outs(%out : memref<2x2xf32>)
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %b: memref<2x2xf32>, %out: memref<2x2xf32>) {
  linalg.matmul indexing_maps = [ // error: cannot transpose or broadcast operand 0
    affine_map<(m, n, k) -> (m, n)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
    ins(%a, %b : memref<2x2xf32>, memref<2x2xf32>) outs(%out : memref<2x2xf32>)
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %b: memref<2xf32>, %out: memref<2x2xf32>) {
  linalg.matmul indexing_maps = [ // error: cannot transpose or broadcast operand 1
    affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n)>, affine_map<(m, n, k) -> (m, n)>]
    ins(%a, %b : memref<2x2xf32>, memref<2xf32>) outs(%out : memref<2x2xf32>)
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %b: memref<2x2xf32>, %out: memref<2x2xf32>) {
  linalg.matmul indexing_maps = [ // error: needs 3 indexing maps
    affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>]
    ins(%a, %b : memref<2x2xf32>, memref<2x2xf32>) outs(%out : memref<2x2xf32>)
  return
}

// -----

func.func @f(%a: memref<2x2x2xf32>, %b: memref<2xf32>, %out: memref<2x2x2xf32>) {
  linalg.batch_matmul indexing_maps = [ // error: cannot transpose or broadcast operand 0
    affine_map<(b, m, n, k) -> (m, b, k)>, affine_map<(b, m, n, k) -> (k)>, affine_map<(b, m, n, k) -> (b, m, n)>]
    ins(%a, %b : memref<2x2x2xf32>, memref<2xf32>) outs(%out : memref<2x2x2xf32>)
  return
}

// -----

func.func @f(%a: memref<2xf32>, %b: memref<2xf32>, %out: memref<2xf32>) {
  linalg.contract indexing_maps = [ // error: needs a loop to sum over
    affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>]
    ins(%a, %b : memref<2xf32>, memref<2xf32>) outs(%out : memref<2xf32>)
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %b: memref<2xf32>, %out: memref<2xf32>) {
  linalg.contract indexing_maps = [ // error: needs loop 1 in both inputs
    affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>, affine_map<(i, k) -> (i)>]
    ins(%a, %b : memref<2x2xf32>, memref<2xf32>) outs(%out : memref<2xf32>)
  return
}

// -----

func.func @f(%a: memref<3xf32>, %b: memref<2xf32>, %out: memref<2xf32>) {
  linalg.contract indexing_maps = [ // error: needs a different loop as each result
    affine_map<(i, k) -> (i + k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]
    ins(%a, %b : memref<3xf32>, memref<2xf32>) outs(%out : memref<2xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<3xf32>, %out: memref<3xf32>) {
  linalg.conv_1d // error: reaches index 4
    ins(%a, %b : memref<4xf32>, memref<3xf32>) outs(%out : memref<3xf32>)
  return
}

// -----

func.func @f(%a: memref<2x2x2xf32>, %b: memref<2x2x2xf32>, %out: memref<2x2x2xf32>) {
  linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<2xi64>} // error: needs 1 number in `strides`
    ins(%a, %b : memref<2x2x2xf32>, memref<2x2x2xf32>) outs(%out : memref<2x2x2xf32>)
  return
}

// -----

func.func @f(%a: memref<2x2x2xf32>, %b: memref<1xf32>, %out: memref<2x2x2xf32>) {
  linalg.pooling_nwc_max {dilations = "wide"} // error: needs a list of integers as its `dilations`
    ins(%a, %b : memref<2x2x2xf32>, memref<1xf32>) outs(%out : memref<2x2x2xf32>)
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %b: memref<2x2xf32>, %out: memref<2x2xf32>) {
  linalg.quantized_matmul // error: needs 4 inputs
    ins(%a, %b : memref<2x2xf32>, memref<2x2xf32>) outs(%out : memref<2x2xf32>)
  return
}

// -----

func.func @f(%a: memref<4xi32>, %out: memref<4xi32>) {
  linalg.exp // error: cannot compute `exp` of `i32`
    ins(%a : memref<4xi32>) outs(%out : memref<4xi32>)
  return
}

// -----

func.func @f(%a: memref<4xi1>, %b: memref<4xi1>, %out: memref<4xi1>) {
  linalg.sub // error: cannot compute `sub` of `i1`
    ins(%a, %b : memref<4xi1>, memref<4xi1>) outs(%out : memref<4xi1>)
  return
}

// -----

func.func @f(%a: memref<4xf16>, %b: memref<4xf32>, %out: memref<4xf32>) {
  linalg.add // error: needs `f32` in input 0
    ins(%a, %b : memref<4xf16>, memref<4xf32>) outs(%out : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf16>, %out: memref<4xf32>) {
  linalg.abs // error: computes `f16`, but its init holds `f32`
    ins(%a : memref<4xf16>) outs(%out : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xi32>, %b: memref<4xi32>, %c: memref<4xi32>, %out: memref<4xi32>) {
  linalg.select // error: needs `i1` in input 0
    ins(%a, %b, %c : memref<4xi32>, memref<4xi32>, memref<4xi32>) outs(%out : memref<4xi32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>, %out: memref<4xf32>) {
  linalg.elementwise kind=#linalg.elementwise_kind<blend> // error: needs the name of an elementwise function
    ins(%a : memref<4xf32>) outs(%out : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf16>, %out: memref<4xindex>) {
  linalg.copy // error: cannot convert `f16` to `index`
    ins(%a : memref<4xf16>) outs(%out : memref<4xindex>)
  return
}

// -----

func.func @f(%a: memref<4xf32>, %out: memref<4xf32>) {
  linalg.fill // error: needs a scalar to fill with
    ins(%a : memref<4xf32>) outs(%out : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<?xf32>, %out: memref<4xf32>) {
  linalg.map { arith.negf } // error: needs inputs of its init's shape
    ins(%a : memref<?xf32>) outs(%out : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<2x2x2xf32>, %out: memref<2xf32>) {
  linalg.reduce { arith.addf } // error: in increasing order
    ins(%a : memref<2x2x2xf32>) outs(%out : memref<2xf32>) dimensions = [2, 0]
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %out: memref<2xf32>) {
  linalg.reduce { arith.addf } // error: needs different numbers below 2
    ins(%a : memref<2x2xf32>) outs(%out : memref<2xf32>) dimensions = [2]
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %out: memref<2x2xf32>) {
  linalg.transpose // error: needs each number below 2 once
    ins(%a : memref<2x2xf32>) outs(%out : memref<2x2xf32>) permutation = [1, 1]
  return
}

// -----

func.func @f(%a: memref<2x3xf32>, %out: memref<2x3xf32>) {
  linalg.transpose // error: needs size 3
    ins(%a : memref<2x3xf32>) outs(%out : memref<2x3xf32>) permutation = [1, 0]
  return
}

// -----

func.func @f(%a: memref<2xf32>, %out: memref<2x2x2xf32>) {
  linalg.broadcast // error: needs rank 2 in operand 0
    ins(%a : memref<2xf32>) outs(%out : memref<2x2x2xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %out: memref<2x2xf32>) {
  linalg.softmax dimension(2) // error: needs a dimension below 2
    ins(%a : memref<2x2xf32>) outs(%out : memref<2x2xf32>)
  return
}

// -----

func.func @f(%a: memref<2x2xf32>, %out: memref<2x3xf32>) {
  linalg.softmax dimension(0) // error: of one shape and element type
    ins(%a : memref<2x2xf32>) outs(%out : memref<2x3xf32>)
  return
}

// -----

func.func @f(%a: memref<4xi32>, %out: memref<4xi32>) {
  linalg.softmax dimension(0) // error: `linalg.softmax` of `i32`
    ins(%a : memref<4xi32>) outs(%out : memref<4xi32>)
  return
}

// -----

func.func @f(%a: memref<4xi8>, %s: memref<2xf8E8M0FNU>, %out: memref<i32>) {
  linalg.scaled_contract // error: needs floats in its init
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k floordiv 2)>, affine_map<(k) -> (k)>,
                     affine_map<(k) -> (k floordiv 2)>, affine_map<(k) -> ()>]
    ins(%a, %s, %a, %s : memref<4xi8>, memref<2xf8E8M0FNU>, memref<4xi8>, memref<2xf8E8M0FNU>)
    outs(%out : memref<i32>)
  return
}

// -----

func.func @f(%a: memref<4xf64>, %s: memref<2xf8E8M0FNU>, %out: memref<f32>) {
  linalg.scaled_contract // error: no wider
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k floordiv 2)>, affine_map<(k) -> (k)>,
                     affine_map<(k) -> (k floordiv 2)>, affine_map<(k) -> ()>]
    ins(%a, %s, %a, %s : memref<4xf64>, memref<2xf8E8M0FNU>, memref<4xf64>, memref<2xf8E8M0FNU>)
    outs(%out : memref<f32>)
  return
}

// -----

func.func @f(%a: memref<4xf16>, %s: memref<2xf8E8M0FNU>, %out: memref<f32>) {
  linalg.scaled_contract // error: each subscript of a scale
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k mod 2)>, affine_map<(k) -> (k)>,
                     affine_map<(k) -> (k floordiv 2)>, affine_map<(k) -> ()>]
    ins(%a, %s, %a, %s : memref<4xf16>, memref<2xf8E8M0FNU>, memref<4xf16>, memref<2xf8E8M0FNU>)
    outs(%out : memref<f32>)
  return
}

// -----

func.func @f(%a: memref<4xf16>, %s: memref<2xf8E8M0FNU>, %out: memref<f32>) {
  linalg.scaled_contract // error: needs size 4
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> (k)>,
                     affine_map<(k) -> (k floordiv 2)>, affine_map<(k) -> ()>]
    ins(%a, %s, %a, %s : memref<4xf16>, memref<2xf8E8M0FNU>, memref<4xf16>, memref<2xf8E8M0FNU>)
    outs(%out : memref<f32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  linalg.elementwise <sine> // error: the name of an elementwise function
    ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}
