// The mean of 3x3 windows two pixels apart, with the channels first.
// arg x: 4x96x113x113xf32 uniform -1 1
// arg y: 4x96x56x56xf32 uniform -1 1
#all = affine_map<(n, c, h, w) -> (n, c, h, w)>
func.func @kernel(%x: memref<4x96x113x113xf32>, %y: memref<4x96x56x56xf32>) attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0.0 : f32
  %area = arith.constant 9.0 : f32
  %window = memref.alloca() : memref<3x3xf32>
  linalg.fill ins(%zero : f32) outs(%y : memref<4x96x56x56xf32>)
  linalg.pooling_nchw_sum {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%x, %window : memref<4x96x113x113xf32>, memref<3x3xf32>) outs(%y : memref<4x96x56x56xf32>)
  linalg.generic {indexing_maps = [#all], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%y : memref<4x96x56x56xf32>) {
  ^bb0(%sum: f32):
    %0 = arith.divf %sum, %area : f32
    linalg.yield %0 : f32
  }
  return
}
