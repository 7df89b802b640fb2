func.func @show_misalignment(%buffer: memref<*xi8>, %alignment: index) {
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<*xi8> -> index
  %rest = arith.remui %address, %alignment : index
  vector.print %rest : index
  return
}

func.func @aligned(%n: index) {
  %c256 = arith.constant 256 : index
  %heap = memref.alloc(%n) {alignment = 256} : memref<?xi8>
  %fixed = memref.alloca() {alignment = 256} : memref<3xi8>
  %sized = memref.alloca(%n) {alignment = 256} : memref<?xi8>
  %promised = memref.assume_alignment %heap, 256 : memref<?xi8>
  %a = memref.cast %promised : memref<?xi8> to memref<*xi8>
  %b = memref.cast %fixed : memref<3xi8> to memref<*xi8>
  %c = memref.cast %sized : memref<?xi8> to memref<*xi8>
  call @show_misalignment(%a, %c256) : (memref<*xi8>, index) -> ()
  call @show_misalignment(%b, %c256) : (memref<*xi8>, index) -> ()
  call @show_misalignment(%c, %c256) : (memref<*xi8>, index) -> ()
  memref.dealloc %a : memref<*xi8>
  return
}

// Together the scopes take 4 GiB.
func.func @scopes(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %least = arith.constant 262144 : index
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %zero) -> i64 {
    %number = arith.index_cast %i : index to i64
    %read = memref.alloca_scope -> (i64) {
      %size = arith.addi %least, %i : index
      %scratch = memref.alloca(%size) : memref<?xi64>
      memref.store %number, %scratch[%i] : memref<?xi64>
      %same = memref.load %scratch[%i] : memref<?xi64>
      memref.alloca_scope.return %same : i64
    }
    %next = arith.addi %so_far, %read : i64
    scf.yield %next : i64
  }
  vector.print %sum : i64
  return
}

func.func @resize(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i16
  %small = memref.alloc() : memref<2xi16>
  memref.store %seven, %small[%c1] {nontemporal = true} : memref<2xi16>
  %grown = memref.realloc %small(%n) {alignment = 64} : memref<2xi16> to memref<?xi16>
  %size = memref.dim %grown, %c0 : memref<?xi16>
  vector.print %size : index
  %shrunk = memref.realloc %grown : memref<?xi16> to memref<3xi16>
  memref.prefetch %shrunk[%c1], read, locality<3>, data : memref<3xi16>
  %kept = memref.load %shrunk[%c1] {alignment = 2} : memref<3xi16>
  vector.print %kept : i16
  memref.dealloc %shrunk : memref<3xi16>
  return
}

func.func @main() {
  %n = arith.constant 2048 : index
  call @aligned(%n) : (index) -> ()
  call @scopes(%n) : (index) -> ()
  call @resize(%n) : (index) -> ()
  return
}
