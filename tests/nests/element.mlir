func.func private @cells_$T(%bytes: memref<?xi8>) -> memref<?x$T> {
  %c0 = arith.constant 0 : index
  %size = memref.dim %bytes, %c0 : memref<?xi8>
  %count = affine.apply affine_map<()[n] -> (n floordiv $BYTES)>()[%size]
  %cells = memref.view %bytes[%c0][%count] : memref<?xi8> to memref<?x$T>
  return %cells : memref<?x$T>
}

func.func private @scramble_$T(%bytes: memref<?xi8>, %number: index) {
  %c0 = arith.constant 0 : index
  %seed = arith.index_cast %number : index to i64
  %cells = call @cells_$T(%bytes) : (memref<?xi8>) -> memref<?x$T>
  %count = memref.dim %cells, %c0 : memref<?x$T>
  affine.for %i = 0 to %count iter_args(%state = %seed) -> i64 {
    %bits = func.call @mix(%state, %seed) : (i64, i64) -> i64
    $FROM_BITS
    affine.store %cell, %cells[%i] : memref<?x$T>
    affine.yield %bits : i64
  }
  return
}

func.func private @print_hash_$T(%bytes: memref<?xi8>) {
  %c0 = arith.constant 0 : index
  %first = arith.constant 0 : i64
  %cells = call @cells_$T(%bytes) : (memref<?xi8>) -> memref<?x$T>
  %count = memref.dim %cells, %c0 : memref<?x$T>
  %hash = affine.for %i = 0 to %count iter_args(%state = %first) -> i64 {
    %cell = affine.load %cells[%i] : memref<?x$T>
    $TO_BITS
    %next = func.call @mix(%state, %bits) : (i64, i64) -> i64
    affine.yield %next : i64
  }
  vector.print %hash : i64
  return
}

func.func private @blend_$T(%a: $T, %b: $T) -> $T {
  %product = arith.mul$KIND %a, %b : $T
  %blend = arith.sub$KIND %product, %a : $T
  return %blend : $T
}
