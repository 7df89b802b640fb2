// All that is known of a part of a global is constant, even without optimising.
// flags: -O0
memref.global "private" constant @grid : memref<16x8xi32, strided<[10, 1], offset: 3>> = dense<7>

func.func @metadata() -> (index, index, index, index, index) {
  %grid = memref.get_global @grid : memref<16x8xi32, strided<[10, 1], offset: 3>>
  %unknown = memref.cast %grid : memref<16x8xi32, strided<[10, 1], offset: 3>> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  %part = memref.subview %unknown[2, 1] [5, 3] [3, 2]
    : memref<?x?xi32, strided<[?, ?], offset: ?>> to memref<5x3xi32, strided<[?, ?], offset: ?>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %part
    : memref<5x3xi32, strided<[?, ?], offset: ?>> -> memref<i32>, index, index, index, index, index
  // check: store 24,
  // check: store 5,
  // check: store 3,
  // check: store 30,
  // check: store 2,
  // check-not: mul
  // check-not: load
  return %offset, %sizes#0, %sizes#1, %strides#0, %strides#1 : index, index, index, index, index
}
