// upstream: cannot, because these came after MLIR 22

!pair = memref<2xf32>

memref.global "private" constant @x : !pair = dense<[0.25, 0.75]>
memref.global "private" constant @row : memref<5xf16> = dense<[1.0, 2.0, 3.0, 4.0, 257.0]>

func.func @print(%pair: !pair) {
  %c0 = arith.constant 0 : index
  %both = vector.load %pair[%c0] : !pair, vector<2xf32>
  %rounded = arith.truncf %both : vector<2xf32> to vector<2xbf16>
  vector.print %rounded : vector<2xbf16>
  return
}

func.func @functions() {
  %x = memref.get_global @x : !pair
  %y = memref.alloca() : !pair
  linalg.elementwise <sin> ins(%x : !pair) outs(%y : !pair)
  func.call @print(%y) : (!pair) -> ()
  linalg.elementwise <cos> ins(%x : !pair) outs(%y : !pair)
  func.call @print(%y) : (!pair) -> ()
  linalg.elementwise <tan> ins(%x : !pair) outs(%y : !pair)
  func.call @print(%y) : (!pair) -> ()
  linalg.elementwise <asin> ins(%x : !pair) outs(%y : !pair)
  func.call @print(%y) : (!pair) -> ()
  linalg.elementwise <acos> ins(%x : !pair) outs(%y : !pair)
  func.call @print(%y) : (!pair) -> ()
  linalg.elementwise <atan> ins(%x : !pair) outs(%y : !pair)
  func.call @print(%y) : (!pair) -> ()
  linalg.elementwise <asinh> ins(%x : !pair) outs(%y : !pair)
  func.call @print(%y) : (!pair) -> ()
  linalg.elementwise <atanh> ins(%x : !pair) outs(%y : !pair)
  func.call @print(%y) : (!pair) -> ()
  linalg.elementwise <log2> ins(%x : !pair) outs(%y : !pair)
  func.call @print(%y) : (!pair) -> ()
  linalg.elementwise <log10> ins(%x : !pair) outs(%y : !pair)
  func.call @print(%y) : (!pair) -> ()
  linalg.elementwise <log1p> ins(%x : !pair) outs(%y : !pair)
  func.call @print(%y) : (!pair) -> ()
  linalg.elementwise <add> ins(%x, %y : !pair, !pair) outs(%y : !pair)
  linalg.elementwise <exp> indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>] ins(%y : !pair) outs(%y : !pair)
  linalg.elementwise <acosh> ins(%y : !pair) outs(%y : !pair)
  func.call @print(%y) : (!pair) -> ()
  return
}

func.func @packing() {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9.0 : bf16
  %halves = memref.get_global @row : memref<5xf16>
  %row = memref.alloca() : memref<5xbf16>
  %tiles = memref.alloca() : memref<3x2xbf16>
  %longer = memref.alloca() : memref<6xbf16>
  linalg.copy ins(%halves : memref<5xf16>) outs(%row : memref<5xbf16>)
  linalg.pack %row padding_value(%nine : bf16) inner_dims_pos = [0] inner_tiles = [2] into %tiles
    : memref<5xbf16> -> memref<3x2xbf16>
  linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %longer : memref<3x2xbf16> -> memref<6xbf16>
  %all = vector.load %longer[%c0] : memref<6xbf16>, vector<6xbf16>
  vector.print %all : vector<6xbf16>
  return
}

// The left scales are for blocks of two, of which the last is short. The right ones are for rows.
func.func @scaled() {
  %c0 = arith.constant 0 : index
  %left = arith.constant dense<[[1.0, 2.0, 3.0], [0.5, -1.0, 6.0]]> : tensor<2x3xf4E2M1FN>
  %left_scales = arith.constant dense<[[2.0, 0.5], [4.0, 1.0]]> : tensor<2x2xf8E8M0FNU>
  %right = arith.constant dense<[[1, 1, 1], [200, 0, 2]]> : tensor<2x3xi8>
  %right_scales = arith.constant dense<[1.0, 0.25]> : tensor<2xf8E8M0FNU>
  %start = arith.constant dense<100.0> : tensor<2x2xf32>
  %sums = linalg.scaled_contract
    indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (m, k floordiv 2)>,
                     affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (n)>, affine_map<(m, n, k) -> (m, n)>]
    {cast = #linalg.type_fn<cast_unsigned>}
    ins(%left, %left_scales, %right, %right_scales
      : tensor<2x3xf4E2M1FN>, tensor<2x2xf8E8M0FNU>, tensor<2x3xi8>, tensor<2xf8E8M0FNU>)
    outs(%start : tensor<2x2xf32>) -> tensor<2x2xf32>
  %zero = arith.constant 0.0 : f32
  %all = vector.transfer_read %sums[%c0, %c0], %zero : tensor<2x2xf32>, vector<2x2xf32>
  vector.print %all : vector<2x2xf32>
  return
}

func.func @main() {
  func.call @functions() : () -> ()
  func.call @packing() : () -> ()
  func.call @scaled() : () -> ()
  return
}
