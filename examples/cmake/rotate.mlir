// Turns three points by a quarter. As front ends do, it calls its entry `@main`.

memref.global "private" constant @quarter_turn : memref<2x2xf32> = dense<[[0.0, 1.0], [-1.0, 0.0]]>

func.func @main(%points: memref<3x2xf32>) -> memref<3x2xf32> {
  %zero = arith.constant 0.0 : f32
  %turn = memref.get_global @quarter_turn : memref<2x2xf32>
  %turned = memref.alloc() : memref<3x2xf32>
  linalg.fill ins(%zero : f32) outs(%turned : memref<3x2xf32>)
  linalg.matmul ins(%points, %turn : memref<3x2xf32>, memref<2x2xf32>) outs(%turned : memref<3x2xf32>)
  return %turned : memref<3x2xf32>
}
