func.func @f(%m: memref<4x6xf32>) {
  %v = memref.cast %m : memref<4x6xf32> to memref<?x5xf32> // error: cannot turn
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.cast %m : memref<4x6xf32> to memref<4x6xf32, strided<[8, 1]>> // error: cannot turn
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.cast %m : memref<4x6xf32> to memref<*xi32> // error: one element type
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.memory_space_cast %m : memref<4x6xf32> to memref<?x6xf32, 1> // error: changes more than the memory space
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.subview %m[0] [1] [1] : memref<4x6xf32> to memref<1xf32> // error: needs 2 offsets, found 1
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.subview %m[0, 2] [4, 3] [1, 2] : memref<4x6xf32> to memref<4x3xf32, strided<[6, 2], offset: 2>> // error: reaches index 6 of dimension 1
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.subview %m[-1, 0] [1, 1] [1, 1] : memref<4x6xf32> to memref<f32, strided<[], offset: -6>> // error: negative offset
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.subview %m[1, 0] [2, 3] [1, 1] : memref<4x6xf32> to memref<2x3xf32> // error: `memref<2x3xf32, strided<[6, 1], offset: 6>>` as its result
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.subview %m[0, 0] [4, 1] [1, 1] : memref<4x6xf32> to memref<4xf32> // error: less some dimensions of size 1
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %i: index) {
  %v = memref.view %m[%i][] : memref<4x6xf32> to memref<2xi8> // error: a memref of `i8`
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.reinterpret_cast %m to offset: [1], sizes: [3], strides: [1] : memref<4x6xf32> to memref<3xf32> // error: another offset
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.transpose %m (i, j) -> (j, i) : memref<4x6xf32> to memref<6x4xf32> // error: strided<[1, 6]
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.transpose %m (i, j) -> (j, j) : memref<4x6xf32> to memref<6x6xf32> // error: a permutation of 2 dimensions
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.collapse_shape %m [[0, 1]] : memref<4x6xf32> into memref<25xf32> // error: multiply to 24, not 25
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.collapse_shape %m [[1, 0]] : memref<4x6xf32> into memref<24xf32> // error: in order
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.collapse_shape %m [[0, 1]] : memref<4x6xf32> into memref<24xf32, strided<[1]>> // error: a result with no layout
  return
}
// -----
func.func @f(%m: memref<4x6xf32, strided<[8, 1]>>) {
  %v = memref.collapse_shape %m [[0, 1]] : memref<4x6xf32, strided<[8, 1]>> into memref<24xf32, strided<[1]>> // error: not contiguous
  return
}
// -----
func.func @f(%m: memref<?xf32>) {
  %v = memref.expand_shape %m [[0, 1]] : memref<?xf32> into memref<?x?xf32> // error: needs an `output_shape`
  return
}
// -----
func.func @f(%m: memref<6xf32>) {
  %v = memref.expand_shape %m [[0, 1]] output_shape [3, 2] : memref<6xf32> into memref<2x3xf32> // error: not its result's shape
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %s: memref<3xindex>) {
  %v = memref.reshape %m(%s) : (memref<4x6xf32>, memref<3xindex>) -> memref<?xf32> // error: a shape of length 1
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v:2 = memref.extract_strided_metadata %m : memref<4x6xf32> -> memref<f32>, index // error: needs 6 results
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %v = memref.collapse_shape %m [[0 : i32, 1 : i32]] : memref<4x6xf32> into memref<24xf32> // error: `i64` dimensions
  return
}
