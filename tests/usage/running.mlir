!any = memref<?x?xi16, strided<[?, ?], offset: ?>>

func.func @scale(%x: memref<?x3xf32>, %factor: f32) -> (memref<?x3xf32>, index) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %x, %c0 : memref<?x3xf32>
  %y = memref.alloc(%rows) : memref<?x3xf32>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to 3 {
      %old = affine.load %x[%i, %j] : memref<?x3xf32>
      %new = arith.mulf %old, %factor : f32
      affine.store %new, %y[%i, %j] : memref<?x3xf32>
    }
  }
  return %y, %rows : memref<?x3xf32>, index
}

func.func @upside_down(%x: memref<2x3xf32>) -> memref<2x2xf32, strided<[-3, 2], offset: 3>> {
  %view = memref.reinterpret_cast %x to offset: [3], sizes: [2, 2], strides: [-3, 2]
      : memref<2x3xf32> to memref<2x2xf32, strided<[-3, 2], offset: 3>>
  return %view : memref<2x2xf32, strided<[-3, 2], offset: 3>>
}

func.func @copy(%from: memref<2x3xf32, strided<[1, 4], offset: 5>>, %unused: i8, %to: memref<2x3xf32>) {
  memref.copy %from, %to : memref<2x3xf32, strided<[1, 4], offset: 5>> to memref<2x3xf32>
  return
}

func.func @unranked(%x: memref<*xf32>) -> (memref<*xf32>, index) {
  %rank = memref.rank %x : memref<*xf32>
  return %x, %rank : memref<*xf32>, index
}

func.func @scalars(%a: i1, %b: i8, %c: ui64, %d: f16, %e: bf16, %f: f64) -> (i1, i8, ui64, f16, bf16, f64) {
  return %a, %b, %c, %d, %e, %f : i1, i8, ui64, f16, bf16, f64
}

func.func @same(%a: memref<?xi1>, %b: !any, %c: memref<?xf16>, %d: complex<f64>)
    -> (memref<?xi1>, !any, memref<?xf16>, complex<f64>) {
  return %a, %b, %c, %d : memref<?xi1>, !any, memref<?xf16>, complex<f64>
}

func.func private @exit(i32)
func.func private @abort()

func.func @leave(%status: i32) -> f64 {
  call @exit(%status) : (i32) -> ()
  %zero = arith.constant 0.0 : f64
  return %zero : f64
}

func.func @crash() {
  call @abort() : () -> ()
  return
}
