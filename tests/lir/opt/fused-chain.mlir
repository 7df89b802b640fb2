// A fill, a copy and a chain of elementwise ops need no temporary.
// check: fadd
// check: fmul
// check-not: alloc

func.func @chain(%x: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %two = arith.constant 2.0 : f32
  %n = memref.dim %x, %c0 : memref<?xf32>
  %twos = memref.alloc(%n) : memref<?xf32>
  %copy = memref.alloc(%n) : memref<?xf32>
  %sum = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%two : f32) outs(%twos : memref<?xf32>)
  memref.copy %twos, %copy : memref<?xf32> to memref<?xf32>
  linalg.add ins(%x, %copy : memref<?xf32>, memref<?xf32>) outs(%sum : memref<?xf32>)
  linalg.mul ins(%sum, %sum : memref<?xf32>, memref<?xf32>) outs(%x : memref<?xf32>)
  memref.dealloc %twos : memref<?xf32>
  memref.dealloc %copy : memref<?xf32>
  memref.dealloc %sum : memref<?xf32>
  return %two : f32
}
