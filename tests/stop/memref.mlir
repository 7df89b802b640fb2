func.func @main() {
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %m = memref.alloc() : memref<4x6xi8>
  %x = memref.load %m[%c3, %c6] : memref<4x6xi8> // stop: index 6 is outside dimension 1, of size 6
  return
}
// -----
func.func @main() {
  %i = arith.constant -1 : index
  %x = arith.constant 0 : i8
  %m = memref.alloc() : memref<4x6xi8>
  memref.store %x, %m[%i, %i] : memref<4x6xi8> // stop: index -1 is outside dimension
  return
}
// -----
func.func @main() {
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<4x6xi8>
  %v = memref.subview %m[0, %c2] [4, 3] [1, 2] : memref<4x6xi8> to memref<4x3xi8, strided<[6, 2], offset: ?>> // stop: a slice from 2, of size 3 and stride 2, is outside dimension 1, of size 6
  return
}
// -----
func.func @main() {
  %c4 = arith.constant 4 : index
  %m = memref.alloca() : memref<16xi8>
  %v = memref.view %m[%c4][%c4] : memref<16xi8> to memref<?xi32> // stop: a view of 16 bytes from 4 is outside its memref, of size 16
  return
}
// -----
func.func @main() {
  %m = memref.alloc() : memref<4x6xi8>
  %any = memref.cast %m : memref<4x6xi8> to memref<*xi8>
  %v = memref.cast %any : memref<*xi8> to memref<?xi8> // stop: the rank is 2, not 1
  return
}
// -----
func.func @main() {
  %m = memref.alloc() : memref<4x6xi8>
  %any = memref.cast %m : memref<4x6xi8> to memref<*xi8>
  %v = memref.cast %any : memref<*xi8> to memref<?x5xi8> // stop: the size of dimension 1 is 6, not 5
  return
}
// -----
func.func @main() {
  %m = memref.alloc() : memref<4x6xi8>
  %any = memref.cast %m : memref<4x6xi8> to memref<*xi8>
  %v = memref.cast %any : memref<*xi8> to memref<4x6xi8, strided<[8, 1]>> // stop: the stride of dimension 0 is 6, not 8
  return
}
// -----
func.func @main() {
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<4x6xi8>
  %any = memref.cast %m : memref<4x6xi8> to memref<*xi8>
  %n = memref.dim %any, %c2 : memref<*xi8> // stop: a memref of rank 2 has no dimension 2
  return
}
// -----
func.func @main() {
  %c7 = arith.constant 7 : index
  %m = memref.alloc(%c7) : memref<?xi8>
  %v = memref.expand_shape %m [[0, 1]] output_shape [%c7, 2] : memref<?xi8> into memref<?x2xi8> // stop: the size of dimension 0 is 7, not 14
  return
}
// -----
func.func @main() {
  %shape = memref.alloca() : memref<1xindex>
  %m = memref.alloc() : memref<4x6xi8>
  %v = memref.reshape %m(%shape) : (memref<4x6xi8>, memref<1xindex>) -> memref<25xi8> // stop: the number of elements is 24, not 25
  return
}
// -----
func.func @main() {
  %c7 = arith.constant 7 : index
  %m = memref.alloc() : memref<4x6xi8>
  %n = memref.alloc(%c7) : memref<4x?xi8>
  memref.copy %m, %n : memref<4x6xi8> to memref<4x?xi8> // stop: the size of the source's dimension 1 is 6, not 7
  return
}
// -----
memref.global @g : memref<2xi8> = uninitialized
func.func @main() {
  %g = memref.get_global @g : memref<2xi8>
  memref.dealloc %g : memref<2xi8> // stop: a global cannot be freed
  return
}
// -----
// The product of the sizes wraps round to zero.
func.func @main() {
  %n = arith.constant 4294967296 : index
  %m = memref.alloc(%n, %n) : memref<?x?xi8> // stop: cannot allocate
  %address = memref.extract_aligned_pointer_as_index %m : memref<?x?xi8> -> index
  vector.print %address : index
  return
}
// -----
// The first three fit: all of the buffer from a part of it, backwards, and nothing from beyond it.
func.func @main() {
  %c6 = arith.constant 6 : index
  %m = memref.alloc(%c6) : memref<?xf32>
  %part = memref.subview %m[0] [2] [1] : memref<?xf32> to memref<2xf32, strided<[1]>>
  %all = memref.reinterpret_cast %part to offset: [0], sizes: [2, 3], strides: [3, 1] : memref<2xf32, strided<[1]>> to memref<2x3xf32>
  %back = memref.reinterpret_cast %m to offset: [5], sizes: [6], strides: [-1] : memref<?xf32> to memref<6xf32, strided<[-1], offset: 5>>
  %none = memref.reinterpret_cast %m to offset: [9], sizes: [0], strides: [1] : memref<?xf32> to memref<0xf32, strided<[1], offset: 9>>
  %over = memref.reinterpret_cast %m to offset: [0], sizes: [7], strides: [1] : memref<?xf32> to memref<7xf32> // stop: elements 0 to 6 is outside its buffer, of 6
  return
}
// -----
func.func @main() {
  %m = memref.alloca() : memref<4xi16>
  %v = memref.reinterpret_cast %m to offset: [2], sizes: [4], strides: [-1] : memref<4xi16> to memref<4xi16, strided<[-1], offset: 2>> // stop: elements -1 to 2
  return
}
// -----
memref.global @g : memref<2x2xi64> = uninitialized
func.func @main() {
  %g = memref.get_global @g : memref<2x2xi64>
  %v = memref.reinterpret_cast %g to offset: [0], sizes: [2, 2], strides: [3, 1] : memref<2x2xi64> to memref<2x2xi64, strided<[3, 1]>> // stop: elements 0 to 4
  return
}
// -----
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %slow = memref.alloca() : memref<4xi32>
  %fast = memref.alloca() : memref<4xi32, 1>
  memref.dma_start %slow[%c0], %fast[%c0], %c4, %slow[%c0] : memref<4xi32>, memref<4xi32, 1>, memref<4xi32>
  memref.dma_start %slow[%c0], %fast[%c0], %c4, %slow[%c0], %c3, %c2 : memref<4xi32>, memref<4xi32, 1>, memref<4xi32> // stop: a DMA of 2 elements leaves
  return
}
