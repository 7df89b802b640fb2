// Loops that look like `memcpy` and `memset`.
func.func @scatter(%from: memref<?xindex>, %to: memref<?x?xindex>, %n: index) {
  affine.for %i = 0 to %n {
    %row = memref.load %from[%i] : memref<?xindex>
    memref.store %row, %to[%row, %i] : memref<?x?xindex>
  }
  return
}

func.func @clear(%to: memref<?xindex>, %lower: index, %upper: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %lower to %upper step %c1 {
    memref.store %c0, %to[%i] : memref<?xindex>
  }
  return
}

func.func @main() {
  %c5 = arith.constant 5 : index
  %c9 = arith.constant 9 : index
  %least = arith.constant -9223372036854775808 : index
  %from = memref.alloc(%c9) : memref<?xindex>
  %to = memref.alloc(%c9, %c9) : memref<?x?xindex>
  affine.for %i = 0 to 9 {
    memref.store %i, %from[%i] : memref<?xindex>
  }
  func.call @clear(%from, %c5, %least) : (memref<?xindex>, index, index) -> ()
  %greatest = arith.constant 9223372036854775807 : index
  func.call @clear(%from, %greatest, %least) : (memref<?xindex>, index, index) -> ()
  func.call @scatter(%from, %to, %c9) : (memref<?xindex>, memref<?x?xindex>, index) -> ()
  %x = memref.load %to[%c5, %c5] : memref<?x?xindex>
  vector.print %x : index
  memref.dealloc %from : memref<?xindex>
  memref.dealloc %to : memref<?x?xindex>
  return
}
