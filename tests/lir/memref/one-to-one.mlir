// Accesses are marked unless different subscripts are sure to mean different cells.
// flags: -O0
// check-not: * 24, v7 * 4] overlapping
func.func @padded(%a: memref<?x4xf32, strided<[6, 1], offset: ?>>, %i: index) -> f32 {
  %x = memref.load %a[%i, %i] : memref<?x4xf32, strided<[6, 1], offset: ?>>
  return %x : f32
}

// check: * 12, v7 * 4] overlapping
func.func @sliding(%a: memref<?x4xf32, strided<[3, 1]>>, %i: index) -> f32 {
  %x = memref.load %a[%i, %i] : memref<?x4xf32, strided<[3, 1]>>
  return %x : f32
}

// check: * 8]
// check-not: * 8] overlapping
func.func @part_of_row_major(%a: memref<?x?xf32>, %i: index) -> f32 {
  %part = memref.subview %a[1, 1] [%i, %i] [1, 2] : memref<?x?xf32> to memref<?x?xf32, strided<[?, 2], offset: ?>>
  %x = memref.load %part[%i, %i] : memref<?x?xf32, strided<[?, 2], offset: ?>>
  return %x : f32
}
