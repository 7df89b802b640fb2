// A second-order IIR filter over each channel of a recording.
// arg x: 64x40000xf32 uniform -1 1
// arg y: 64x40000xf32 uniform -1 1
func.func @kernel(%x: memref<?x?xf32>, %y: memref<?x?xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %b0 = arith.constant 0.2929 : f32
  %b1 = arith.constant 0.5858 : f32
  %a1 = arith.constant -0.35 : f32
  %a2 = arith.constant 0.1716 : f32
  %channels = memref.dim %x, %c0 : memref<?x?xf32>
  %length = memref.dim %x, %c1 : memref<?x?xf32>
  affine.for %c = 0 to %channels {
    %state:2 = affine.for %t = 0 to %length iter_args(%s1 = %zero, %s2 = %zero) -> (f32, f32) {
      %in = affine.load %x[%c, %t] : memref<?x?xf32>
      %direct = arith.mulf %in, %b0 : f32
      %out = arith.addf %direct, %s1 : f32
      affine.store %out, %y[%c, %t] : memref<?x?xf32>
      %0 = arith.mulf %in, %b1 : f32
      %1 = arith.mulf %out, %a1 : f32
      %2 = arith.subf %0, %1 : f32
      %next1 = arith.addf %2, %s2 : f32
      %3 = arith.mulf %out, %a2 : f32
      %next2 = arith.subf %direct, %3 : f32
      affine.yield %next1, %next2 : f32, f32
    }
  }
  return
}
