// Counts keys in a hash table with linear probing, where the key 0 marks a free slot.
// arg keys: 3000000xi32 uniform 1 40000
// arg slots: 65536xi32 uniform 0 1
// arg counts: 65536xi32 uniform 0 1
func.func @kernel(%keys: memref<?xi32>, %slots: memref<65536xi32>, %counts: memref<65536xi32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = arith.constant 65535 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %shift = arith.constant 16 : i32
  %multiplier = arith.constant 0x45D9F3B : i32
  linalg.fill ins(%zero : i32) outs(%slots : memref<65536xi32>)
  linalg.fill ins(%zero : i32) outs(%counts : memref<65536xi32>)
  %n = memref.dim %keys, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %key = memref.load %keys[%i] : memref<?xi32>
    %0 = arith.muli %key, %multiplier : i32
    %hash = arith.shrui %0, %shift : i32
    %home = arith.index_castui %hash : i32 to index
    %slot = scf.while (%at = %home) : (index) -> index {
      %there = memref.load %slots[%at] : memref<65536xi32>
      %taken = arith.cmpi ne, %there, %zero : i32
      %other = arith.cmpi ne, %there, %key : i32
      %collides = arith.andi %taken, %other : i1
      scf.condition(%collides) %at : index
    } do {
    ^bb0(%at: index):
      %1 = arith.addi %at, %c1 : index
      %next = arith.andi %1, %last : index
      scf.yield %next : index
    }
    memref.store %key, %slots[%slot] : memref<65536xi32>
    %2 = memref.load %counts[%slot] : memref<65536xi32>
    %3 = arith.addi %2, %one : i32
    memref.store %3, %counts[%slot] : memref<65536xi32>
  }
  return
}
