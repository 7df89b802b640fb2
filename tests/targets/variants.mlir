// Kernels that get a variant for each level of x86-64. `variants.c` is the other side.

func.func @multiply(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) attributes {llvm.emit_c_interface} {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// Where `a` is positive, `c` gets the square root of it.
func.func @roots(%a: memref<?x?xf32>, %c: memref<?x?xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %a, %c0 : memref<?x?xf32>
  %columns = memref.dim %a, %c1 : memref<?x?xf32>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns {
      %x = affine.load %a[%i, %j] : memref<?x?xf32>
      %is_positive = arith.cmpf ogt, %x, %zero : f32
      scf.if %is_positive {
        %root = math.sqrt %x : f32
        memref.store %root, %c[%i, %j] : memref<?x?xf32>
      }
    }
  }
  return
}
