// Descriptors with fields of 32 bits reach the runtime, which is built to match.
// flags: --index-bits 32
memref.global "private" constant @numbers : memref<2x3xindex> = dense<[[1, 2, 3], [4, 5, 6]]>

func.func private @printMemrefInd(memref<*xindex>)

func.func @main() {
  %numbers = memref.get_global @numbers : memref<2x3xindex>
  %column = memref.subview %numbers[0, 2] [2, 1] [1, 1] : memref<2x3xindex> to memref<2xindex, strided<[3], offset: 2>>
  %any = memref.cast %column : memref<2xindex, strided<[3], offset: 2>> to memref<*xindex>
  call @printMemrefInd(%any) : (memref<*xindex>) -> ()
  %rank = memref.rank %any : memref<*xindex>
  vector.print %rank : index
  return
}
