!cache = tensor<1024x256xf32>
!row = tensor<1x256xf32>

func.func @scale(%x: !cache) -> !cache {
  %y = call @twice(%x) : (!cache) -> !cache
  return %y : !cache
}

func.func private @twice(%x: !cache) -> !cache {
  %y = arith.addf %x, %x : !cache
  return %y : !cache
}

// The results are in another order than the caches.
func.func @append(%keys: !cache {bufferization.writable = true}, %values: !cache {bufferization.writable = true},
                  %row: !row, %at: index) -> (!cache, !cache, f32) {
  %c0 = arith.constant 0 : index
  %twice = arith.addf %row, %row : !row
  %k = tensor.insert_slice %row into %keys[%at, 0] [1, 256] [1, 1] : !row into !cache
  %v = tensor.insert_slice %twice into %values[%at, 0] [1, 256] [1, 1] : !row into !cache
  %oldest = tensor.extract %k[%c0, %c0] : !cache
  return %v, %k, %oldest : !cache, !cache, f32
}

func.func @decode(%cache: !cache {tf.aliasing_output = 0 : i32}, %row: !row, %at: tensor<i32>) -> (!cache, tensor<256xf32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %none = stablehlo.constant dense<0.0> : tensor<f32>
  %new = stablehlo.dynamic_update_slice %cache, %row, %at, %zero : (!cache, !row, tensor<i32>, tensor<i32>) -> !cache
  %sums = stablehlo.reduce(%new init: %none) applies stablehlo.add across dimensions = [0] : (!cache, tensor<f32>) -> tensor<256xf32>
  return %new, %sums : !cache, tensor<256xf32>
}

func.func @kept(%x: tensor<4xf32> {bufferization.writable = false}, %y: tensor<4xf32> {jax.buffer_donor = true})
    -> tensor<4xf32> {
  %sum = arith.addf %x, %y : tensor<4xf32>
  return %sum : tensor<4xf32>
}

func.func @reshaped(%cache: !cache {jax.buffer_donor = true}, %other: !cache {jax.buffer_donor = true}, %x: f32) -> (!cache, !cache) {
  %c5 = arith.constant 5 : index
  %flat = tensor.collapse_shape %cache [[0, 1]] : !cache into tensor<262144xf32>
  %changed = tensor.insert %x into %flat[%c5] : tensor<262144xf32>
  %first = tensor.expand_shape %changed [[0, 1]] output_shape [1024, 256] : tensor<262144xf32> into !cache
  %flat_other = tensor.collapse_shape %other [[0, 1]] : !cache into tensor<262144xf32>
  %second = tensor.expand_shape %flat_other [[0, 1]] output_shape [1024, 256] : tensor<262144xf32> into !cache
  return %first, %second : !cache, !cache
}

memref.global "private" constant @table : memref<2xf32> = dense<[7.0, 8.0]>

func.func @either(%is_new: i1) -> memref<2xf32> {
  %one = arith.constant 1.0 : f32
  %table = memref.get_global @table : memref<2xf32>
  %new = memref.alloc() : memref<2xf32>
  linalg.fill ins(%one : f32) outs(%new : memref<2xf32>)
  %chosen = arith.select %is_new, %new, %table : memref<2xf32>
  return %chosen : memref<2xf32>
}

// As ONNX's Gather, with no assert.
func.func @embed(%table: tensor<4xf32>, %ids: tensor<2xi64>) -> tensor<2xf32> {
  %blank = tensor.empty() : tensor<2xf32>
  %rows = linalg.map ins(%ids : tensor<2xi64>) outs(%blank : tensor<2xf32>) (%id: i64, %old: f32) {
    %row = arith.index_cast %id : i64 to index
    %x = tensor.extract %table[%row] : tensor<4xf32>
    linalg.yield %x : f32
  }
  return %rows : tensor<2xf32>
}
