// upstream: cannot, because it allocates only the identity layout
func.func private @printMemrefI64(memref<*xi64>)

func.func @number_and_show(%grid: memref<2x3xi64, strided<[?, ?], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c2 step %c1 {
    scf.for %j = %c0 to %c3 step %c1 {
      %row = arith.muli %i, %c3 : index
      %position = arith.addi %row, %j : index
      %number = arith.index_cast %position : index to i64
      memref.store %number, %grid[%i, %j] : memref<2x3xi64, strided<[?, ?], offset: ?>>
    }
  }
  %any = memref.cast %grid : memref<2x3xi64, strided<[?, ?], offset: ?>> to memref<*xi64>
  call @printMemrefI64(%any) : (memref<*xi64>) -> ()
  return
}

func.func @with_symbols(%offset: index, %outer: index, %inner: index) {
  %heap = memref.alloc()[%offset, %outer, %inner] : memref<2x3xi64, strided<[?, ?], offset: ?>>
  call @number_and_show(%heap) : (memref<2x3xi64, strided<[?, ?], offset: ?>>) -> ()
  memref.dealloc %heap : memref<2x3xi64, strided<[?, ?], offset: ?>>
  return
}

!mapped = memref<2x3xi64, affine_map<(i, j)[step, start] -> (i * step + j * 2 + start + step)>>

func.func @with_map(%step: index, %start: index) {
  %stack = memref.alloca()[%step, %start] : !mapped
  %grid = memref.cast %stack : !mapped to memref<2x3xi64, strided<[?, ?], offset: ?>>
  call @number_and_show(%grid) : (memref<2x3xi64, strided<[?, ?], offset: ?>>) -> ()
  return
}

func.func @main() {
  %stack = memref.alloca() : memref<2x3xi64, strided<[1, 40], offset: 9>>
  %grid = memref.cast %stack : memref<2x3xi64, strided<[1, 40], offset: 9>> to memref<2x3xi64, strided<[?, ?], offset: ?>>
  call @number_and_show(%grid) : (memref<2x3xi64, strided<[?, ?], offset: ?>>) -> ()
  %offset = arith.constant 5 : index
  %far = arith.constant 100000 : index
  %back = arith.constant -7 : index
  call @with_symbols(%offset, %far, %back) : (index, index, index) -> ()
  call @with_map(%far, %offset) : (index, index) -> ()
  return
}
