// upstream: cannot, because it lowers only globals with the identity layout
memref.global "private" @gaps : memref<2x2xi32, strided<[7, 2], offset: 3>> = dense<[[1, 2], [3, 4]]>
memref.global "private" constant @backwards : memref<3xi32, strided<[-1], offset: 2>> = dense<[1, 2, 3]>
memref.global "private" constant @nines : memref<2xi32, strided<[5], offset: 1>> = dense<9>

func.func private @printMemrefI32(memref<*xi32>)

func.func @main() {
  %gaps = memref.get_global @gaps : memref<2x2xi32, strided<[7, 2], offset: 3>>
  %a = memref.cast %gaps : memref<2x2xi32, strided<[7, 2], offset: 3>> to memref<*xi32>
  call @printMemrefI32(%a) : (memref<*xi32>) -> ()
  %backwards = memref.get_global @backwards : memref<3xi32, strided<[-1], offset: 2>>
  %stored = memref.reinterpret_cast %backwards to offset: [0], sizes: [3], strides: [1]
    : memref<3xi32, strided<[-1], offset: 2>> to memref<3xi32>
  %b = memref.cast %stored : memref<3xi32> to memref<*xi32>
  call @printMemrefI32(%b) : (memref<*xi32>) -> ()
  %nines = memref.get_global @nines : memref<2xi32, strided<[5], offset: 1>>
  %c = memref.cast %nines : memref<2xi32, strided<[5], offset: 1>> to memref<*xi32>
  call @printMemrefI32(%c) : (memref<*xi32>) -> ()
  return
}
