// upstream: cannot, because these are the spellings of MLIR 13 to 20.

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %five = arith.constant 5 : i32
  %empty = linalg.init_tensor [%c2, 2] : tensor<?x2xi32>
  %full = linalg.fill(%five, %empty) : i32, tensor<?x2xi32> -> tensor<?x2xi32>
  %flat = linalg.tensor_collapse_shape %full [[0, 1]] : tensor<?x2xi32> into tensor<?xi32>
  %tall = tensor.expand_shape %flat [[0, 1]] : tensor<?xi32> into tensor<?x1xi32>
  %padded = linalg.pad_tensor %tall low[1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    linalg.yield %five : i32
  } : tensor<?x1xi32> to tensor<?x1xi32>
  %rows = tensor.dim %padded, %c0 : tensor<?x1xi32>
  vector.print %rows : index

  %row = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %room = tensor.empty() : tensor<2x2xi32>
  %tiles = tensor.pack %row inner_dims_pos = [0] inner_tiles = [2] into %room : tensor<4xi32> -> tensor<2x2xi32>
  %memref = bufferization.to_memref %tiles : memref<2x2xi32>
  %before = bufferization.to_tensor %memref : memref<2x2xi32>
  %fives = tensor.cast %full : tensor<?x2xi32> to tensor<2x2xi32>
  %old = tensor.extract %before[%c1, %c0] : tensor<2x2xi32>
  memref.tensor_store %fives, %memref : memref<2x2xi32>
  %new = memref.load %memref[%c1, %c0] : memref<2x2xi32>
  vector.print %old : i32
  vector.print %new : i32
  return
}
