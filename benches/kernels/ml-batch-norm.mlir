// Batch normalisation as in training, with the statistics of each channel, and then a ReLU.
// arg x: 128x64x28x28xf32 uniform -1 3
// arg gain: 64xf32 uniform 0.5 1.5
// arg bias: 64xf32 uniform -1 1
// arg y: 128x64x28x28xf32 uniform -1 1
// tolerance: 1e-5
#all = affine_map<(n, c, h, w) -> (n, c, h, w)>
#channel = affine_map<(n, c, h, w) -> (c)>
!batch = memref<128x64x28x28xf32>
!channels = memref<64xf32>
func.func @kernel(%x: !batch, %gain: !channels, %bias: !channels, %y: !batch) attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0.0 : f32
  %count = arith.constant 100352.0 : f32
  %epsilon = arith.constant 1.0e-5 : f32
  %sums = memref.alloca() : !channels
  %squares = memref.alloca() : !channels
  linalg.fill ins(%zero : f32) outs(%sums : !channels)
  linalg.fill ins(%zero : f32) outs(%squares : !channels)
  linalg.generic {indexing_maps = [#all, #channel, #channel], iterator_types = ["reduction", "parallel", "reduction", "reduction"]} ins(%x : !batch) outs(%sums, %squares : !channels, !channels) {
  ^bb0(%in: f32, %sum: f32, %square: f32):
    %0 = arith.addf %sum, %in : f32
    %1 = arith.mulf %in, %in : f32
    %2 = arith.addf %square, %1 : f32
    linalg.yield %0, %2 : f32, f32
  }
  linalg.generic {indexing_maps = [#all, #channel, #channel, #channel, #channel, #all], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%x, %sums, %squares, %gain, %bias : !batch, !channels, !channels, !channels, !channels) outs(%y : !batch) {
  ^bb0(%in: f32, %sum: f32, %square: f32, %g: f32, %b: f32, %out: f32):
    %mean = arith.divf %sum, %count : f32
    %0 = arith.divf %square, %count : f32
    %1 = arith.mulf %mean, %mean : f32
    %variance = arith.subf %0, %1 : f32
    %2 = arith.addf %variance, %epsilon : f32
    %scale = math.rsqrt %2 : f32
    %3 = arith.subf %in, %mean : f32
    %4 = arith.mulf %3, %scale : f32
    %5 = arith.mulf %4, %g : f32
    %6 = arith.addf %5, %b : f32
    %7 = arith.maximumf %6, %zero : f32
    linalg.yield %7 : f32
  }
  return
}
