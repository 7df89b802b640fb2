// An `i42` has six bytes and then padding, also where the optimiser reads or computes it.
memref.global "private" constant @numbers : memref<3xi42> = dense<[1645832869102, -2199023255552, 3]>

func.func @main() {
  %numbers = memref.get_global @numbers : memref<3xi42>
  %first = affine.load %numbers[0] : memref<3xi42>
  vector.print %first : i42
  %sums = memref.alloc() : memref<3xi42>
  affine.for %i = 0 to 3 {
    %number = affine.load %numbers[%i] : memref<3xi42>
    %sum = arith.addi %number, %first : i42
    affine.store %sum, %sums[%i] : memref<3xi42>
  }
  affine.for %i = 0 to 3 {
    %sum = affine.load %sums[%i] : memref<3xi42>
    vector.print %sum : i42
  }
  memref.dealloc %sums : memref<3xi42>
  return
}
