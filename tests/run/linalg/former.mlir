// upstream: cannot, because MLIR 22 no longer has these spellings.

memref.global "private" constant @a : memref<2x2xi8> = dense<[[1, -2], [3, 4]]>
memref.global "private" constant @b : memref<2x2xi8> = dense<[[5, 6], [-7, 8]]>
memref.global "private" constant @batch : memref<2x2x2xi8> = dense<[[[1, 2], [3, -4]], [[5, 6], [7, 9]]]>
func.func private @printMemrefI32(memref<*xi32>)

func.func @main() {
  %a = memref.get_global @a : memref<2x2xi8>
  %b = memref.get_global @b : memref<2x2xi8>
  %batch = memref.get_global @batch : memref<2x2x2xi8>
  %c = memref.alloca() : memref<2x2xi32>
  %cs = memref.alloca() : memref<2x2x2xi32>
  %shown = memref.cast %c : memref<2x2xi32> to memref<*xi32>
  %all_shown = memref.cast %cs : memref<2x2x2xi32> to memref<*xi32>
  %zero = arith.constant 0 : i32
  linalg.fill(%zero, %cs) : i32, memref<2x2x2xi32>
  linalg.copy(%a, %c) : memref<2x2xi8>, memref<2x2xi32>
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
  linalg.matmul_transpose_a ins(%a, %b : memref<2x2xi8>, memref<2x2xi8>) outs(%c : memref<2x2xi32>)
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
  linalg.matmul_transpose_b ins(%a, %b : memref<2x2xi8>, memref<2x2xi8>) outs(%c : memref<2x2xi32>)
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
  linalg.matmul_unsigned ins(%a, %b : memref<2x2xi8>, memref<2x2xi8>) outs(%c : memref<2x2xi32>)
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
  linalg.batch_matmul_transpose_a ins(%batch, %batch : memref<2x2x2xi8>, memref<2x2x2xi8>)
    outs(%cs : memref<2x2x2xi32>)
  call @printMemrefI32(%all_shown) : (memref<*xi32>) -> ()
  linalg.batch_matmul_transpose_b ins(%batch, %batch : memref<2x2x2xi8>, memref<2x2x2xi8>)
    outs(%cs : memref<2x2x2xi32>)
  call @printMemrefI32(%all_shown) : (memref<*xi32>) -> ()
  linalg.elemwise_binary {fun = #linalg.binary_fn<sub>, cast = #linalg.type_fn<cast_unsigned>}
    ins(%a, %b : memref<2x2xi8>, memref<2x2xi8>) outs(%c : memref<2x2xi32>)
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()

  // A fill cast its value, and the body of a map did not see the init.
  %floats = memref.alloca() : memref<2x2xf32>
  linalg.fill ins(%zero : i32) outs(%floats : memref<2x2xf32>)
  linalg.elemwise_unary {fun = #linalg.unary_fn<abs>} ins(%b : memref<2x2xi8>) outs(%floats : memref<2x2xf32>)
  linalg.map ins(%floats : memref<2x2xf32>) outs(%c : memref<2x2xi32>) (%value: f32) {
    %int = arith.fptosi %value : f32 to i32
    linalg.yield %int : i32
  }
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
  "linalg.generic"(%c) ({
  ^bb0(%old: i32):
    %new = arith.muli %old, %old : i32
    "linalg.yield"(%new) : (i32) -> ()
  }) {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "window"],
      operand_segment_sizes = dense<[0, 1]> : vector<2xi32>} : (memref<2x2xi32>) -> ()
  call @printMemrefI32(%shown) : (memref<*xi32>) -> ()
  return
}
