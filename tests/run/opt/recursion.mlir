// A temporary that is freed before a function calls itself takes no room in each frame.
func.func @down(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c128 = arith.constant 128 : index
  %table = memref.alloc() : memref<128xindex>
  affine.for %i = 0 to 128 {
    %x = arith.addi %i, %n : index
    memref.store %x, %table[%i] : memref<128xindex>
  }
  %at = arith.remui %n, %c128 : index
  %own = memref.load %table[%at] : memref<128xindex>
  memref.dealloc %table : memref<128xindex>
  %more = arith.cmpi ne, %n, %c0 : index
  %sum = scf.if %more -> index {
    %less = arith.subi %n, %c1 : index
    %rest = func.call @down(%less) : (index) -> index
    %both = arith.addi %own, %rest : index
    scf.yield %both : index
  } else {
    scf.yield %own : index
  }
  return %sum : index
}

func.func @main() {
  %n = arith.constant 9000 : index
  %sum = func.call @down(%n) : (index) -> index
  vector.print %sum : index
  return
}
