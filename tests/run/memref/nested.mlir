// Memrefs in memory. Each unranked one keeps a descriptor of its own, though one op makes them all.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %ranked = memref.alloca() : memref<3xmemref<2x?xindex>>
  %unranked = memref.alloca() : memref<3xmemref<*xindex>>
  scf.for %i = %c0 to %c3 step %c1 {
    %size = arith.addi %i, %c3 : index
    %grid = memref.alloc(%size) : memref<2x?xindex>
    memref.store %i, %grid[%c1, %i] : memref<2x?xindex>
    memref.store %grid, %ranked[%i] : memref<3xmemref<2x?xindex>>
    %any = memref.cast %grid : memref<2x?xindex> to memref<*xindex>
    memref.store %any, %unranked[%i] : memref<3xmemref<*xindex>>
  }
  scf.for %i = %c0 to %c3 step %c1 {
    %any = memref.load %unranked[%i] : memref<3xmemref<*xindex>>
    %rank = memref.rank %any : memref<*xindex>
    %last = arith.subi %rank, %c1 : index
    %size = memref.dim %any, %last : memref<*xindex>
    vector.print %size : index
    %grid = memref.load %ranked[%i] : memref<3xmemref<2x?xindex>>
    %same_size = memref.dim %grid, %last : memref<2x?xindex>
    vector.print %same_size : index
    %again = memref.cast %any : memref<*xindex> to memref<2x?xindex>
    %number = memref.load %again[%c1, %i] : memref<2x?xindex>
    vector.print %number : index
    memref.dealloc %grid : memref<2x?xindex>
  }
  return
}
