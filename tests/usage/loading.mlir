memref.global constant @table : memref<3xi16> = dense<[1, 2, 3]>
memref.global @total : memref<i64> = dense<40> {alignment = 16384}
memref.global "private" @secret : memref<i64> = dense<2>

func.func @add(%x: i64) -> i64 {
  %total = memref.get_global @total : memref<i64>
  %old = memref.load %total[] : memref<i64>
  %new = func.call @sum(%old, %x) : (i64, i64) -> i64
  memref.store %new, %total[] : memref<i64>
  return %new : i64
}

func.func private @sum(%x: i64, %y: i64) -> i64 {
  %sum = arith.addi %x, %y : i64
  return %sum : i64
}

func.func @squares(%x: tensor<?xf32>) -> (tensor<?xf32>, index) {
  %zero = arith.constant 0 : index
  %size = tensor.dim %x, %zero : tensor<?xf32>
  %squares = arith.mulf %x, %x : tensor<?xf32>
  return %squares, %size : tensor<?xf32>, index
}

func.func @kinds(%a: memref<?x4xbf16, strided<[?, 1], offset: ?>>, %b: memref<*xui8>, %c: complex<f32>, %d: vector<4xf32>)
    -> memref<?x4xbf16, strided<[?, 1], offset: ?>> {
  return %a : memref<?x4xbf16, strided<[?, 1], offset: ?>>
}

func.func @pick(%at: index) -> i16 {
  %odd = arith.constant 1 : index
  %is_allowed = arith.cmpi ne, %at, %odd : index
  cf.assert %is_allowed, "100% wrong: %lld"
  %table = memref.get_global @table : memref<3xi16>
  %x = memref.load %table[%at] : memref<3xi16>
  return %x : i16
}
