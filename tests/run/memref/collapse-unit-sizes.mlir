// upstream: cannot, because it takes the stride of a dynamic dimension even if its size is 1
memref.global "private" constant @numbers : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

func.func private @printMemrefI32(memref<*xi32>)

!part = memref<?x?xi32, strided<[4, 1], offset: ?>>
!list = memref<?xi32, strided<[?], offset: ?>>

func.func @flatten(%rows: index, %columns: index) {
  %c0 = arith.constant 0 : index
  %numbers = memref.get_global @numbers : memref<3x4xi32>
  %part = memref.subview %numbers[%c0, 0] [%rows, %columns] [1, 1] : memref<3x4xi32> to !part
  %list = memref.collapse_shape %part [[0, 1]] : !part into !list
  %any = memref.cast %list : !list to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  call @flatten(%c3, %c1) : (index, index) -> ()
  call @flatten(%c1, %c3) : (index, index) -> ()
  return
}
