// What an iteration allocates lasts until its reduction is done. So its pieces cannot be joined later.
// flags: --parallel
func.func @sum_below(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%c0) -> index {
    %kept = memref.alloca(%n) : memref<?xindex>
    memref.store %i, %kept[%c0] : memref<?xindex>
    scf.reduce(%i : index) {
    ^bb0(%earlier: index, %unused: index):
      %other = memref.alloca(%n) : memref<?xindex>
      memref.store %earlier, %other[%c0] : memref<?xindex>
      %a = memref.load %kept[%c0] : memref<?xindex>
      %b = memref.load %other[%c0] : memref<?xindex>
      %next = arith.addi %a, %b : index
      scf.reduce.return %next : index
    }
  }
  return %sum : index
}

func.func @main() {
  %n = arith.constant 10 : index
  %sum = call @sum_below(%n) : (index) -> index
  vector.print %sum : index
  return
}
