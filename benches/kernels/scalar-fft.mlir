// The butterflies of a radix-2 FFT of each row, in place, with a table of twiddle factors.
// arg re: 256x4096xf32 uniform -1 1
// arg im: 256x4096xf32 uniform -1 1
// arg twiddles: 2x4096xf32 uniform -0.7 0.7
func.func @kernel(%re: memref<256x4096xf32>, %im: memref<256x4096xf32>, %twiddles: memref<2x4096xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %stages = arith.constant 12 : index
  %rows = arith.constant 256 : index
  %n = arith.constant 4096 : index
  scf.for %row = %c0 to %rows step %c1 {
    scf.for %stage = %c0 to %stages step %c1 {
      %half = arith.shli %c1, %stage : index
      %span = arith.addi %half, %half : index
      scf.for %start = %c0 to %n step %span {
        scf.for %k = %c0 to %half step %c1 {
          %top = arith.addi %start, %k : index
          %bottom = arith.addi %top, %half : index
          %w = arith.addi %half, %k : index
          %wr = memref.load %twiddles[%c0, %w] : memref<2x4096xf32>
          %wi = memref.load %twiddles[%c1, %w] : memref<2x4096xf32>
          %ar = memref.load %re[%row, %top] : memref<256x4096xf32>
          %ai = memref.load %im[%row, %top] : memref<256x4096xf32>
          %br = memref.load %re[%row, %bottom] : memref<256x4096xf32>
          %bi = memref.load %im[%row, %bottom] : memref<256x4096xf32>
          %0 = arith.mulf %br, %wr : f32
          %1 = arith.mulf %bi, %wi : f32
          %2 = arith.mulf %br, %wi : f32
          %3 = arith.mulf %bi, %wr : f32
          %tr = arith.subf %0, %1 : f32
          %ti = arith.addf %2, %3 : f32
          %4 = arith.addf %ar, %tr : f32
          %5 = arith.addf %ai, %ti : f32
          %6 = arith.subf %ar, %tr : f32
          %7 = arith.subf %ai, %ti : f32
          memref.store %4, %re[%row, %top] : memref<256x4096xf32>
          memref.store %5, %im[%row, %top] : memref<256x4096xf32>
          memref.store %6, %re[%row, %bottom] : memref<256x4096xf32>
          memref.store %7, %im[%row, %bottom] : memref<256x4096xf32>
        }
      }
    }
  }
  return
}
