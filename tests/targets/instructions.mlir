// `instructions.rs` looks at the machine code of each function.

func.func @transpose(%tile: memref<4x4xf32>) {
  %c0 = arith.constant 0 : index
  %padding = arith.constant 0.0 : f32
  %rows = vector.transfer_read %tile[%c0, %c0], %padding {in_bounds = [true, true]} : memref<4x4xf32>, vector<4x4xf32>
  %columns = vector.transpose %rows, [1, 0] : vector<4x4xf32> to vector<4x4xf32>
  vector.transfer_write %columns, %tile[%c0, %c0] {in_bounds = [true, true]} : vector<4x4xf32>, memref<4x4xf32>
  return
}

func.func @bytes(%a: vector<4xi8>, %b: i8) -> vector<4xi32> {
  %left = arith.extsi %a : vector<4xi8> to vector<4xi32>
  %scalar = arith.extsi %b : i8 to i32
  %right = vector.broadcast %scalar : i32 to vector<4xi32>
  %product = arith.muli %left, %right : vector<4xi32>
  return %product : vector<4xi32>
}

// Twice as many accumulators as x86-64 has registers.
func.func @sums(%rows: memref<?xvector<128xf32>>, %count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zeros = arith.constant dense<0.0> : vector<128xf32>
  %sums = scf.for %k = %c0 to %count step %c1 iter_args(%sum = %zeros) -> vector<128xf32> {
    %row = memref.load %rows[%k] : memref<?xvector<128xf32>>
    %next = arith.addf %sum, %row : vector<128xf32>
    scf.yield %next : vector<128xf32>
  }
  memref.store %sums, %rows[%c0] : memref<?xvector<128xf32>>
  return
}
