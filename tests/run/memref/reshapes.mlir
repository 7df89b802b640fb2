memref.global "private" constant @numbers : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

func.func private @printMemrefI32(memref<*xi32>)

func.func @regroup(%grid: memref<?x?xi32>, %rows: index, %two: index) {
  %split = memref.expand_shape %grid [[0], [1, 2]] output_shape [%rows, %two, 2] : memref<?x?xi32> into memref<?x?x2xi32>
  %joined = memref.collapse_shape %split [[0, 1], [2]] : memref<?x?x2xi32> into memref<?x2xi32>
  %turned = memref.transpose %joined (i, j) -> (j, i) : memref<?x2xi32> to memref<2x?xi32, strided<[1, 2]>>
  %a = memref.cast %turned : memref<2x?xi32, strided<[1, 2]>> to memref<*xi32>
  call @printMemrefI32(%a) : (memref<*xi32>) -> ()
  return
}

func.func @reshape(%grid: memref<*xi32>, %rank: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %two = arith.constant 2 : i32
  %six = arith.constant 6 : i32
  %shape = memref.alloca() : memref<2xi32>
  memref.store %two, %shape[%c0] : memref<2xi32>
  memref.store %six, %shape[%c1] : memref<2xi32>
  %ranked = memref.reshape %grid(%shape) : (memref<*xi32>, memref<2xi32>) -> memref<2x?xi32>
  %a = memref.cast %ranked : memref<2x?xi32> to memref<*xi32>
  call @printMemrefI32(%a) : (memref<*xi32>) -> ()

  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %sizes = memref.alloca(%rank) : memref<?xindex>
  memref.store %c2, %sizes[%c0] : memref<?xindex>
  memref.store %c3, %sizes[%c1] : memref<?xindex>
  memref.store %c2, %sizes[%c2] : memref<?xindex>
  %b = memref.reshape %ranked(%sizes) : (memref<2x?xi32>, memref<?xindex>) -> memref<*xi32>
  call @printMemrefI32(%b) : (memref<*xi32>) -> ()
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %numbers = memref.get_global @numbers : memref<3x4xi32>
  %grid = memref.cast %numbers : memref<3x4xi32> to memref<?x?xi32>
  call @regroup(%grid, %c3, %c2) : (memref<?x?xi32>, index, index) -> ()
  %any = memref.cast %numbers : memref<3x4xi32> to memref<*xi32>
  call @reshape(%any, %c3) : (memref<*xi32>, index) -> ()

  %cell = memref.subview %numbers[1, 1] [1, 1] [1, 1] : memref<3x4xi32> to memref<1x1xi32, strided<[4, 1], offset: 5>>
  %scalar = memref.collapse_shape %cell [] : memref<1x1xi32, strided<[4, 1], offset: 5>> into memref<i32, strided<[], offset: 5>>
  %list = memref.expand_shape %scalar [] output_shape [1] : memref<i32, strided<[], offset: 5>> into memref<1xi32, strided<[1], offset: 5>>
  %a = memref.cast %list : memref<1xi32, strided<[1], offset: 5>> to memref<*xi32>
  call @printMemrefI32(%a) : (memref<*xi32>) -> ()
  return
}
