// What threads.c calls. Its rows are long enough for the threads to share.

func.func @multiply(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%c : memref<?x?xf32>)
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

func.func @look_up(%table: memref<?xi32>, %keys: memref<?xi32>, %found: memref<?xi32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %count = memref.dim %keys, %c0 : memref<?xi32>
  affine.for %i = 0 to %count {
    %key = affine.load %keys[%i] : memref<?xi32>
    %at = arith.index_cast %key : i32 to index
    %value = memref.load %table[%at] : memref<?xi32>
    affine.store %value, %found[%i] : memref<?xi32>
  }
  return
}

// Only the source's word makes this loop parallel.
func.func @visit(%count: index, %visitor: (index) -> ()) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%count) step (%c1) {
    func.call_indirect %visitor(%i) : (index) -> ()
  }
  return
}

func.func @refuse_all(%count: index, %visitor: (index) -> ()) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  scf.forall (%i) in (%count) {
    func.call_indirect %visitor(%i) : (index) -> ()
    %is_negative = arith.cmpi slt, %i, %c0 : index
    cf.assert %is_negative, "refused"
  }
  return
}
