// upstream: cannot, because it reads and prints one element of an empty row
func.func private @printMemrefF32(memref<*xf32>)

func.func @main() {
  %empty = memref.alloca() : memref<2x0xf32>
  %any = memref.cast %empty : memref<2x0xf32> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  return
}
