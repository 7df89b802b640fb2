!turned = memref<3x2xf32, strided<[1, 3]>>
!corner = memref<1x2xf32, strided<[3, 1], offset: 4>>

func.func private @printMemref0dF32(memref<f32>) attributes {llvm.emit_c_interface}
func.func private @printMemref2dF32(!turned) attributes {llvm.emit_c_interface}
func.func private @printMemref3dF32(memref<2x1x3xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemref4dF32(memref<1x3x2x1xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemrefVector4x4xf32(memref<1x2xvector<4x4xf32>>) attributes {llvm.emit_c_interface}
func.func private @printMemrefF32(memref<*xf32>)

memref.global @six : memref<2x3xf32> = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]>

func.func @main() {
  %six = memref.get_global @six : memref<2x3xf32>
  %0 = memref.reinterpret_cast %six to offset: [0], sizes: [], strides: [] : memref<2x3xf32> to memref<f32>
  call @printMemref0dF32(%0) : (memref<f32>) -> ()
  %2 = memref.transpose %six (i, j) -> (j, i) : memref<2x3xf32> to !turned
  call @printMemref2dF32(%2) : (!turned) -> ()
  %3 = memref.expand_shape %six [[0, 1], [2]] output_shape [2, 1, 3] : memref<2x3xf32> into memref<2x1x3xf32>
  call @printMemref3dF32(%3) : (memref<2x1x3xf32>) -> ()
  %4 = memref.reinterpret_cast %six to offset: [0], sizes: [1, 3, 2, 1], strides: [6, 2, 1, 1]
      : memref<2x3xf32> to memref<1x3x2x1xf32>
  call @printMemref4dF32(%4) : (memref<1x3x2x1xf32>) -> ()

  %corner = memref.subview %six[1, 1] [1, 2] [1, 1] : memref<2x3xf32> to !corner
  %any_corner = memref.cast %corner : !corner to memref<*xf32>
  call @printMemrefF32(%any_corner) : (memref<*xf32>) -> ()
  %any_scalar = memref.cast %0 : memref<f32> to memref<*xf32>
  call @printMemrefF32(%any_scalar) : (memref<*xf32>) -> ()

  %first = arith.constant 0 : index
  %second = arith.constant 1 : index
  %row = arith.constant dense<[1.0, 2.0, 3.0, 4.5]> : vector<4xf32>
  %tile = vector.broadcast %row : vector<4xf32> to vector<4x4xf32>
  %turned_tile = vector.transpose %tile, [1, 0] : vector<4x4xf32> to vector<4x4xf32>
  %tiles = memref.alloca() : memref<1x2xvector<4x4xf32>>
  memref.store %tile, %tiles[%first, %first] : memref<1x2xvector<4x4xf32>>
  memref.store %turned_tile, %tiles[%first, %second] : memref<1x2xvector<4x4xf32>>
  call @printMemrefVector4x4xf32(%tiles) : (memref<1x2xvector<4x4xf32>>) -> ()
  return
}
