// With the tests for their trips, these are more loops than the cost model numbers.
func.func @sums(%o: memref<?x32xi32>, %a: memref<?x32xi32>, %m: index) {
  affine.for %i = 0 to 32 {
    %s = affine.load %a[0, %i] : memref<?x32xi32>
    affine.for %k = 0 to %m {
      %x = affine.load %o[0, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[0, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[1, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[1, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[2, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[2, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[3, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[3, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[4, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[4, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[5, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[5, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[6, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[6, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[7, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[7, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[8, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[8, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[9, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[9, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[10, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[10, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[11, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[11, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[12, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[12, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[13, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[13, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[14, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[14, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[15, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[15, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[16, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[16, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[17, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[17, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[18, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[18, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[19, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[19, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[20, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[20, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[21, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[21, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[22, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[22, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[23, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[23, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[24, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[24, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[25, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[25, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[26, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[26, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[27, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[27, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[28, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[28, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[29, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[29, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[30, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[30, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[31, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[31, %i] : memref<?x32xi32>
    }
    affine.for %k = 0 to %m {
      %x = affine.load %o[32, %i] : memref<?x32xi32>
      %y = arith.addi %x, %s : i32
      affine.store %y, %o[32, %i] : memref<?x32xi32>
    }
  }
  return
}

func.func @main() {
  %rows = arith.constant 33 : index
  %two = arith.constant 2 : i32
  %o = memref.alloc(%rows) : memref<?x32xi32>
  %a = memref.alloc(%rows) : memref<?x32xi32>
  linalg.fill ins(%two : i32) outs(%o : memref<?x32xi32>)
  linalg.fill ins(%two : i32) outs(%a : memref<?x32xi32>)
  func.call @sums(%o, %a, %rows) : (memref<?x32xi32>, memref<?x32xi32>, index) -> ()
  %x = affine.load %o[32, 31] : memref<?x32xi32>
  vector.print %x : i32
  memref.dealloc %o : memref<?x32xi32>
  memref.dealloc %a : memref<?x32xi32>
  return
}
