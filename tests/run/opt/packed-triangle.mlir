// Rows of a triangle go side by side, and the rest of the longer one starts in the middle of a vector.
// flags: --cpu generic
memref.global "private" constant @weights : memref<7x5x3xf32> = dense<[
  [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0], [10.0, 11.0, 12.0], [13.0, 1.0, 2.0]],
  [[3.0, 4.0, 5.0], [6.0, 7.0, 8.0], [9.0, 10.0, 11.0], [12.0, 13.0, 1.0], [2.0, 3.0, 4.0]],
  [[5.0, 6.0, 7.0], [8.0, 9.0, 10.0], [11.0, 12.0, 13.0], [1.0, 2.0, 3.0], [4.0, 5.0, 6.0]],
  [[7.0, 8.0, 9.0], [10.0, 11.0, 12.0], [13.0, 1.0, 2.0], [3.0, 4.0, 5.0], [6.0, 7.0, 8.0]],
  [[9.0, 10.0, 11.0], [12.0, 13.0, 1.0], [2.0, 3.0, 4.0], [5.0, 6.0, 7.0], [8.0, 9.0, 10.0]],
  [[11.0, 12.0, 13.0], [1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0], [10.0, 11.0, 12.0]],
  [[13.0, 1.0, 2.0], [3.0, 4.0, 5.0], [6.0, 7.0, 8.0], [9.0, 10.0, 11.0], [12.0, 13.0, 1.0]]]>

func.func @triangle(%in: memref<5x7x5x3xf32>, %out: memref<5x7x5xf32>) attributes {no_inline} {
  %weights = memref.get_global @weights : memref<7x5x3xf32>
  affine.for %i = 0 to 5 {
    affine.for %j = 0 to 7 {
      affine.for %k = 0 to affine_map<(i) -> (i)>(%i) {
        %start = affine.load %out[%i, %j, %k] : memref<5x7x5xf32>
        %third = arith.constant 3.0 : f32
        %first = arith.divf %start, %third : f32
        %sum = affine.for %l = 0 to 3 iter_args(%before = %first) -> (f32) {
          %x = affine.load %in[%i, %j, %k, %l] : memref<5x7x5x3xf32>
          %weight = affine.load %weights[%j, %k, %l] : memref<7x5x3xf32>
          %term = arith.divf %x, %weight : f32
          %after = arith.addf %before, %term : f32
          affine.yield %after : f32
        }
        affine.store %sum, %out[%i, %j, %k] : memref<5x7x5xf32>
      }
    }
  }
  return
}

func.func @main() {
  %x = arith.constant 360360.0 : f32
  %zero = arith.constant 0.0 : f32
  %in = memref.alloca() : memref<5x7x5x3xf32>
  %out = memref.alloca() : memref<5x7x5xf32>
  linalg.fill ins(%x : f32) outs(%in : memref<5x7x5x3xf32>)
  linalg.fill ins(%zero : f32) outs(%out : memref<5x7x5xf32>)
  call @triangle(%in, %out) : (memref<5x7x5x3xf32>, memref<5x7x5xf32>) -> ()
  affine.for %i = 1 to 5 {
    %last = affine.load %out[%i, 6, %i - 1] : memref<5x7x5xf32>
    vector.print %last : f32
  }
  return
}
