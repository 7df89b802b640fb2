// upstream: cannot, because it does not lower a softmax on buffers.

memref.global "private" constant @scores : memref<2x3xf32> = dense<[[1.0, 2.0, 3.0], [1000.0, 1000.0, 3.0]]>
func.func private @printMemrefF32(memref<*xf32>)

func.func @main() {
  %scores = memref.get_global @scores : memref<2x3xf32>
  %shares = memref.alloca() : memref<2x3xf32>
  %any = memref.cast %shares : memref<2x3xf32> to memref<?x?xf32>
  linalg.softmax dimension(1) ins(%scores : memref<2x3xf32>) outs(%any : memref<?x?xf32>)
  %shown1 = memref.cast %shares : memref<2x3xf32> to memref<*xf32>
  call @printMemrefF32(%shown1) : (memref<*xf32>) -> ()
  linalg.softmax dimension(0) ins(%any : memref<?x?xf32>) outs(%any : memref<?x?xf32>)
  %shown2 = memref.cast %shares : memref<2x3xf32> to memref<*xf32>
  call @printMemrefF32(%shown2) : (memref<*xf32>) -> ()
  return
}
