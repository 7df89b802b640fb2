// One index, well inside the nest, lies outside the table.

func.func @look_up(%table: memref<100xf32>, %indices: memref<64x512xindex>, %found: memref<64x512xf32>) {
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 512 {
      %index = affine.load %indices[%i, %j] : memref<64x512xindex>
      %x = memref.load %table[%index] : memref<100xf32>
      %square = arith.mulf %x, %x : f32
      %root = math.sqrt %square : f32
      %share = arith.divf %x, %root : f32
      affine.store %share, %found[%i, %j] : memref<64x512xf32>
    }
  }
  return
}

func.func @main() {
  %table = memref.alloc() : memref<100xf32>
  %indices = memref.alloc() : memref<64x512xindex>
  %found = memref.alloc() : memref<64x512xf32>
  %one = arith.constant 1.0 : f32
  %inside = arith.constant 7 : index
  %outside = arith.constant 123 : index
  linalg.fill ins(%one : f32) outs(%table : memref<100xf32>)
  linalg.fill ins(%inside : index) outs(%indices : memref<64x512xindex>)
  affine.store %outside, %indices[41, 301] : memref<64x512xindex>
  call @look_up(%table, %indices, %found) : (memref<100xf32>, memref<64x512xindex>, memref<64x512xf32>) -> ()
  return
}
