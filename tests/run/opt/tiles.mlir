// Two passes over the rows of a large matrix take turns, and the last tile is short.
// remark: strips of 8; let nests take turns

func.func @center(%a: memref<?x?xi32>, %sums: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %a, %c0 : memref<?x?xi32>
  %columns = memref.dim %a, %c1 : memref<?x?xi32>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns {
      %x = affine.load %a[%i, %j] : memref<?x?xi32>
      %sum = affine.load %sums[%i] : memref<?xi32>
      %next = arith.addi %sum, %x : i32
      affine.store %next, %sums[%i] : memref<?xi32>
    }
  }
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns {
      %x = affine.load %a[%i, %j] : memref<?x?xi32>
      %sum = affine.load %sums[%i] : memref<?xi32>
      %y = arith.subi %x, %sum : i32
      affine.store %y, %a[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

func.func @main() {
  %c19 = arith.constant 19 : index
  %a = memref.alloc(%c19, %c19) : memref<?x?xi32>
  %sums = memref.alloc(%c19) : memref<?xi32>
  %one = arith.constant 1 : i32
  linalg.fill ins(%one : i32) outs(%a : memref<?x?xi32>)
  affine.for %i = 0 to 19 {
    %x = arith.index_cast %i : index to i32
    affine.store %x, %sums[%i] : memref<?xi32>
  }
  call @center(%a, %sums) : (memref<?x?xi32>, memref<?xi32>) -> ()
  affine.for %i = 0 to 19 step 3 {
    %x = affine.load %a[%i, %i] : memref<?x?xi32>
    vector.print %x : i32
  }
  memref.dealloc %a : memref<?x?xi32>
  memref.dealloc %sums : memref<?xi32>
  return
}
