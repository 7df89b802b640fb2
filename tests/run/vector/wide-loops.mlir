// Loops of explicit vectors that are long enough to become kernels of their own.

// The sum of the windows of eight that start in `first..end`. From `end` on, lanes count as 1000.
func.func @windows(%row: memref<?xi32>, %first: index, %end: index) -> vector<8xi32> {
  %c1 = arith.constant 1 : index
  %outside = arith.constant 1000 : i32
  %zeros = arith.constant dense<0> : vector<8xi32>
  %sums = scf.for %i = %first to %end step %c1 iter_args(%sum = %zeros) -> (vector<8xi32>) {
    %left = arith.subi %end, %i : index
    %mask = vector.create_mask %left : vector<8xi1>
    %others = vector.broadcast %outside : i32 to vector<8xi32>
    %0 = vector.maskedload %row[%i], %mask, %others : memref<?xi32>, vector<8xi1>, vector<8xi32> into vector<8xi32>
    %1 = arith.addi %sum, %0 : vector<8xi32>
    scf.yield %1 : vector<8xi32>
  }
  return %sums : vector<8xi32>
}

// Its sums take several pages of the stack.
func.func @crowded(%row: memref<?xi32>, %count: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zeros = arith.constant dense<0> : vector<1536xi32>
  %sums = scf.for %i = %c0 to %count step %c1 iter_args(%sum = %zeros) -> (vector<1536xi32>) {
    %0 = vector.load %row[%i] : memref<?xi32>, vector<1536xi32>
    %1 = arith.addi %sum, %0 : vector<1536xi32>
    scf.yield %1 : vector<1536xi32>
  }
  %total = vector.reduction <add>, %sums : vector<1536xi32> into i32
  return %total : i32
}

// Each vector of the row is replaced by the cells of `table` that it names, backwards from the table's last.
func.func @look_up(%row: memref<?xi32>, %table: memref<4xi32>, %count: index) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %all = arith.constant dense<true> : vector<8xi1>
  %zeros = arith.constant dense<0> : vector<8xi32>
  %threes = arith.constant dense<3> : vector<8xi32>
  scf.for %i = %c0 to %count step %c8 {
    %0 = vector.load %row[%i] : memref<?xi32>, vector<8xi32>
    %1 = arith.andi %0, %threes : vector<8xi32>
    %back = arith.subi %zeros, %1 : vector<8xi32>
    %2 = vector.gather %table[%c3][%back], %all, %zeros : memref<4xi32>, vector<8xi32>, vector<8xi1>, vector<8xi32> into vector<8xi32>
    vector.store %2, %row[%i] : memref<?xi32>, vector<8xi32>
  }
  return
}

memref.global "private" constant @table : memref<4xi32> = dense<[10, 20, 30, 40]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c100 = arith.constant 100 : index
  %length = arith.constant 2000 : index
  %row = memref.alloc(%length) : memref<?xi32>
  scf.for %i = %c0 to %length step %c1 {
    %0 = arith.index_cast %i : index to i32
    memref.store %0, %row[%i] : memref<?xi32>
  }
  %long = call @windows(%row, %c5, %length) : (memref<?xi32>, index, index) -> vector<8xi32>
  vector.print %long : vector<8xi32>
  %short = call @windows(%row, %c1, %c5) : (memref<?xi32>, index, index) -> vector<8xi32>
  vector.print %short : vector<8xi32>
  %none = call @windows(%row, %c100, %c5) : (memref<?xi32>, index, index) -> vector<8xi32>
  vector.print %none : vector<8xi32>
  %total = call @crowded(%row, %c100) : (memref<?xi32>, index) -> i32
  vector.print %total : i32
  %table = memref.get_global @table : memref<4xi32>
  call @look_up(%row, %table, %length) : (memref<?xi32>, memref<4xi32>, index) -> ()
  %found = vector.load %row[%c5] : memref<?xi32>, vector<8xi32>
  vector.print %found : vector<8xi32>
  memref.dealloc %row : memref<?xi32>
  return
}
