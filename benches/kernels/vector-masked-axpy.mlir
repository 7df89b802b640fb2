// Repeated y = a x + y on rows whose length is no multiple of the vector's, with a mask for the end.
// arg x: 60x1003xf32 uniform -1 1
// arg y: 60x1003xf32 uniform -1 1
func.func @kernel(%x: memref<?x?xf32>, %y: memref<?x?xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %rounds = arith.constant 2000 : index
  %a = arith.constant dense<0.01> : vector<16xf32>
  %zeros = arith.constant dense<0.0> : vector<16xf32>
  %rows = memref.dim %x, %c0 : memref<?x?xf32>
  %columns = memref.dim %x, %c1 : memref<?x?xf32>
  scf.for %round = %c0 to %rounds step %c1 {
    scf.for %i = %c0 to %rows step %c1 {
      scf.for %j = %c0 to %columns step %c16 {
        %left = arith.subi %columns, %j : index
        %mask = vector.create_mask %left : vector<16xi1>
        %0 = vector.maskedload %x[%i, %j], %mask, %zeros : memref<?x?xf32>, vector<16xi1>, vector<16xf32> into vector<16xf32>
        %1 = vector.maskedload %y[%i, %j], %mask, %zeros : memref<?x?xf32>, vector<16xi1>, vector<16xf32> into vector<16xf32>
        %2 = vector.fma %a, %0, %1 : vector<16xf32>
        vector.maskedstore %y[%i, %j], %mask, %2 : memref<?x?xf32>, vector<16xi1>, vector<16xf32>
      }
    }
  }
  return
}
