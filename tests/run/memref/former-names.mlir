// upstream: cannot, because these are the spellings of 2020 to 2023
global_memref "private" constant @numbers : memref<6xi32> = dense<[1, 2, 3, 4, 5, 6]>

func @print_memref_i32(memref<*xi32>)

func @main() {
  %numbers = get_global_memref @numbers : memref<6xi32>
  %list = memref_cast %numbers : memref<6xi32> to memref<?xi32>
  %grid = memref.expand_shape %list [[0, 1]] : memref<?xi32> into memref<?x3xi32>
  %rows = dim %grid, 0 : memref<?x3xi32>
  %column = subview %grid[0, 1] [%rows, 1] [1, 1] : memref<?x3xi32> to memref<?xi32, affine_map<(d0) -> (d0 * 3 + 1)>>
  %room = alloc(%rows) : memref<?xi32>
  assume_alignment %room, 4 : memref<?xi32>
  memref.copy %column, %room : memref<?xi32, offset: 1, strides: [3]> to memref<?xi32>
  %any = memref_cast %room : memref<?xi32> to memref<*xi32>
  call @print_memref_i32(%any) : (memref<*xi32>) -> ()
  dealloc %room : memref<?xi32>

  %part = "std.subview"(%numbers, %rows) {
    static_offsets = [4], static_sizes = [-1], static_strides = [1], operand_segment_sizes = dense<[1, 0, 1, 0]> : vector<4xi32>
  } : (memref<6xi32>, index) -> memref<?xi32, offset: 4, strides: [1]>
  %tail = memref_cast %part : memref<?xi32, offset: 4, strides: [1]> to memref<*xi32>
  call @print_memref_i32(%tail) : (memref<*xi32>) -> ()
  return
}
