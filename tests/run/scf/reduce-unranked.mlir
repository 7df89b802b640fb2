// What a reduction has so far keeps its descriptor while the next iteration makes another.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %cells = memref.alloca() : memref<8xf32>
  %whole = memref.cast %cells : memref<8xf32> to memref<*xf32>
  %last = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%whole) -> memref<*xf32> {
    %part = memref.subview %cells[0] [%i] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
    %any = memref.cast %part : memref<?xf32, strided<[1]>> to memref<*xf32>
    scf.reduce(%any : memref<*xf32>) {
    ^bb0(%earlier: memref<*xf32>, %new: memref<*xf32>):
      %size = memref.dim %earlier, %c0 : memref<*xf32>
      vector.print %size : index
      scf.reduce.return %new : memref<*xf32>
    }
  }
  return
}
