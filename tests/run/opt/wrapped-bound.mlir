// A loop from n to n + 4 has no trips if the sum wraps.
func.func @mark(%cells: memref<4xi32>, %n: index) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %end = arith.addi %n, %c4 : index
  scf.for %i = %n to %end step %c1 {
    %at = arith.subi %i, %n : index
    %old = memref.load %cells[%at] : memref<4xi32>
    %new = arith.addi %old, %one : i32
    memref.store %new, %cells[%at] : memref<4xi32>
  }
  return
}

memref.global "private" @cells : memref<4xi32> = dense<0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %last = arith.constant 9223372036854775806 : index
  %cells = memref.get_global @cells : memref<4xi32>
  call @mark(%cells, %c0) : (memref<4xi32>, index) -> ()
  call @mark(%cells, %last) : (memref<4xi32>, index) -> ()
  %all = vector.load %cells[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}
