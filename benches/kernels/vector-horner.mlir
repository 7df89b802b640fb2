// Polynomials of each sample, summed, by transfers that the end of the signal clips.
// arg x: 50001xf64 uniform -1 1
// arg coefficients: 1000x4xf64 uniform -1 1
// arg y: 50001xf64 uniform -1 1
func.func @kernel(%x: memref<?xf64>, %coefficients: memref<?x4xf64>, %y: memref<?xf64>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f64
  %n = memref.dim %x, %c0 : memref<?xf64>
  %polynomials = memref.dim %coefficients, %c0 : memref<?x4xf64>
  scf.for %p = %c0 to %polynomials step %c1 {
    %row = vector.load %coefficients[%p, %c0] : memref<?x4xf64>, vector<4xf64>
    %k:4 = vector.to_elements %row : vector<4xf64>
    %k0 = vector.broadcast %k#0 : f64 to vector<8xf64>
    %k1 = vector.broadcast %k#1 : f64 to vector<8xf64>
    %k2 = vector.broadcast %k#2 : f64 to vector<8xf64>
    %k3 = vector.broadcast %k#3 : f64 to vector<8xf64>
    scf.for %i = %c0 to %n step %c8 {
      %in = vector.transfer_read %x[%i], %zero : memref<?xf64>, vector<8xf64>
      %sum = vector.transfer_read %y[%i], %zero : memref<?xf64>, vector<8xf64>
      %0 = vector.fma %k3, %in, %k2 : vector<8xf64>
      %1 = vector.fma %0, %in, %k1 : vector<8xf64>
      %2 = vector.fma %1, %in, %k0 : vector<8xf64>
      %3 = arith.addf %sum, %2 : vector<8xf64>
      vector.transfer_write %3, %y[%i] : vector<8xf64>, memref<?xf64>
    }
  }
  return
}
