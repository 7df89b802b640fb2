// Products whose maps or casts the text chooses. Each adds to the result of the one before it.

memref.global "private" constant @a : memref<2x2xi8> = dense<[[1, -2], [3, 4]]>
memref.global "private" constant @b : memref<2x2xi8> = dense<[[5, 6], [-7, 8]]>
memref.global "private" constant @batch : memref<2x2x2xi8> = dense<[[[1, 2], [3, -4]], [[5, 6], [7, 9]]]>
func.func private @printMemrefI32(memref<*xi32>)
memref.global "private" constant @row : memref<2xi8> = dense<[10, -1]>

func.func @main() {
  %a = memref.get_global @a : memref<2x2xi8>
  %b = memref.get_global @b : memref<2x2xi8>
  %batch = memref.get_global @batch : memref<2x2x2xi8>
  %c = memref.alloca() : memref<2x2xi32>
  %cs = memref.alloca() : memref<2x2x2xi32>
  %shown = memref.cast %c : memref<2x2xi32> to memref<*xi32>
  %all_shown = memref.cast %cs : memref<2x2x2xi32> to memref<*xi32>
  %zero = arith.constant 0 : i32
  %row = memref.get_global @row : memref<2xi8>
  linalg.fill ins(%zero : i32) outs(%c : memref<2x2xi32>)
  linalg.fill ins(%zero : i32) outs(%cs : memref<2x2x2xi32>)

  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
    ins(%a, %b : memref<2x2xi8>, memref<2x2xi8>) outs(%c : memref<2x2xi32>)
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (n, k)>,
    affine_map<(m, n, k) -> (m, n)>]
    ins(%a, %b : memref<2x2xi8>, memref<2x2xi8>) outs(%c : memref<2x2xi32>)
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (k, n)>,
    affine_map<(m, n, k) -> (m, n)>]
    ins(%row, %b : memref<2xi8>, memref<2x2xi8>) outs(%c : memref<2x2xi32>)
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
  linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, k, m)>, affine_map<(b, m, n, k) -> (k, n)>,
    affine_map<(b, m, n, k) -> (b, m, n)>]
    ins(%batch, %b : memref<2x2x2xi8>, memref<2x2xi8>) outs(%cs : memref<2x2x2xi32>)
  call @printMemrefI32(%all_shown) : (memref<*xi32>) -> ()
  linalg.batch_reduce_matmul indexing_maps = [affine_map<(b, m, n, k) -> (m, k)>, affine_map<(b, m, n, k) -> (b, n, k)>,
    affine_map<(b, m, n, k) -> (m, n)>]
    {cast = #linalg.type_fn<cast_unsigned>}
    ins(%a, %batch : memref<2x2xi8>, memref<2x2x2xi8>) outs(%c : memref<2x2xi32>)
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
  linalg.contract indexing_maps = [affine_map<(k, i, j, l) -> (j, k, l)>, affine_map<(k, i, j, l) -> (k, i)>,
    affine_map<(k, i, j, l) -> (l, i, j)>]
    ins(%batch, %a : memref<2x2x2xi8>, memref<2x2xi8>) outs(%cs : memref<2x2x2xi32>)
  call @printMemrefI32(%all_shown) : (memref<*xi32>) -> ()
  return
}
