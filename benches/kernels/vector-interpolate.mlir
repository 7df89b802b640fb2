// A function read from a table by linear interpolation, with gathers.
// arg table: 4097xf32 uniform -1 1
// arg x: 8000000xf32 uniform 0 4095
// arg y: 8000000xf32 uniform -1 1
func.func @kernel(%table: memref<4097xf32>, %x: memref<?xf32>, %y: memref<?xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %all = arith.constant dense<true> : vector<8xi1>
  %zeros = arith.constant dense<0.0> : vector<8xf32>
  %n = memref.dim %x, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c8 {
    %in = vector.load %x[%i] : memref<?xf32>, vector<8xf32>
    %whole = math.floor %in : vector<8xf32>
    %fraction = arith.subf %in, %whole : vector<8xf32>
    %at = arith.fptosi %whole : vector<8xf32> to vector<8xi32>
    %low = vector.gather %table[%c0][%at], %all, %zeros : memref<4097xf32>, vector<8xi32>, vector<8xi1>, vector<8xf32> into vector<8xf32>
    %high = vector.gather %table[%c1][%at], %all, %zeros : memref<4097xf32>, vector<8xi32>, vector<8xi1>, vector<8xf32> into vector<8xf32>
    %rise = arith.subf %high, %low : vector<8xf32>
    %out = vector.fma %rise, %fraction, %low : vector<8xf32>
    vector.store %out, %y[%i] : memref<?xf32>, vector<8xf32>
  }
  return
}
