// A loop of clipped transfers becomes a wide kernel, in which only the end of the row has masks.
// flags: --target x86_64-linux-gnu --cpu x86-64-v4
// check: scale.kernel0.avx512
// check: f32x16 = load
// check: store
// check: f32x16 = masked_load
// check: masked_store
func.func @scale(%x: memref<?xf32>, %table: memref<16xf32>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %pad = arith.constant 1.0 : f32
  %factors = vector.load %table[%c0] : memref<16xf32>, vector<16xf32>
  %n = memref.dim %x, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c16 {
    %0 = vector.transfer_read %x[%i], %pad : memref<?xf32>, vector<16xf32>
    %1 = arith.mulf %0, %factors : vector<16xf32>
    vector.transfer_write %1, %x[%i] : vector<16xf32>, memref<?xf32>
  }
  return
}
