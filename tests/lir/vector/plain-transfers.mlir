// A transfer that stays in bounds is one access a row, with no test.
// flags: -O0
// check: f32x8 = load
// check: f32x8 = load
// check-not: if
// check-not: slot
func.func @copy(%from: memref<?x?xf32>, %to: memref<4x8xf32>, %i: index) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %rows = vector.transfer_read %from[%i, %i], %pad {in_bounds = [true, true]} : memref<?x?xf32>, vector<2x8xf32>
  vector.transfer_write %rows, %to[%c0, %c0] : vector<2x8xf32>, memref<4x8xf32>
  return
}
