memref.global "private" constant @numbers : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

func.func private @printMemrefI32(memref<*xi32>)

func.func @slices(%grid: memref<?x?xi32>, %one: index, %two: index) {
  %corners = memref.subview %grid[0, %one] [%two, 2] [%two, 2]
    : memref<?x?xi32> to memref<?x2xi32, strided<[?, 2], offset: ?>>
  %a = memref.cast %corners : memref<?x2xi32, strided<[?, 2], offset: ?>> to memref<*xi32>
  call @printMemrefI32(%a) : (memref<*xi32>) -> ()
  %backwards = memref.subview %grid[%one, 3] [1, 4] [1, -1] : memref<?x?xi32> to memref<4xi32, strided<[-1], offset: ?>>
  %b = memref.cast %backwards : memref<4xi32, strided<[-1], offset: ?>> to memref<*xi32>
  call @printMemrefI32(%b) : (memref<*xi32>) -> ()

  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %corners
    : memref<?x2xi32, strided<[?, 2], offset: ?>> -> memref<i32>, index, index, index, index, index
  %window = memref.reinterpret_cast %base to offset: [%offset], sizes: [%sizes#0, 3], strides: [%strides#0, 0]
    : memref<i32> to memref<?x3xi32, strided<[?, 0], offset: ?>>
  %c = memref.cast %window : memref<?x3xi32, strided<[?, 0], offset: ?>> to memref<*xi32>
  call @printMemrefI32(%c) : (memref<*xi32>) -> ()
  return
}

// Only the stride tells which dimension of size 1 is left.
func.func @unit_dimensions(%grid: memref<3x4xi32>) {
  %of_column = memref.subview %grid[1, 2] [1, 1] [1, 1] : memref<3x4xi32> to memref<1xi32, strided<[4], offset: 6>>
  %a = memref.cast %of_column : memref<1xi32, strided<[4], offset: 6>> to memref<*xi32>
  call @printMemrefI32(%a) : (memref<*xi32>) -> ()
  %cell = memref.subview %grid[2, 1] [1, 1] [1, 1] : memref<3x4xi32> to memref<i32, strided<[], offset: 9>>
  %number = memref.load %cell[] : memref<i32, strided<[], offset: 9>>
  vector.print %number : i32
  return
}

func.func @bytes(%shift: index, %rows: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %pool = memref.alloca() {alignment = 8} : memref<64xi8>
  %grid = memref.view %pool[%shift][%rows] : memref<64xi8> to memref<?x3xf32>
  %words = memref.view %pool[%c0][] : memref<64xi8> to memref<16xi32>
  %one = arith.constant 1.0 : f32
  memref.store %one, %grid[%c1, %c0] : memref<?x3xf32>
  %bits = memref.load %words[%c5] : memref<16xi32>
  vector.print %bits : i32
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %numbers = memref.get_global @numbers : memref<3x4xi32>
  %grid = memref.cast %numbers : memref<3x4xi32> to memref<?x?xi32>
  call @slices(%grid, %c1, %c2) : (memref<?x?xi32>, index, index) -> ()
  call @unit_dimensions(%numbers) : (memref<3x4xi32>) -> ()
  call @bytes(%c8, %c2) : (index, index) -> ()
  return
}
