// upstream: cannot, because it lacks these dialects.

!grid = tensor<2x3xi32>

func.func @main() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %xs = arith.constant dense<[[1, 2, 3], [10, 20, 30]]> : !grid
  %blank = tensor.empty() : !grid
  %per_row = arith.constant dense<[100, 200]> : tensor<2xi32>
  %per_column = arith.constant dense<[5, 6, 7]> : tensor<3xi32>

  // The result so far comes first, and an inclusive scan does not start from the accumulator.
  %left:2 = tm_tensor.scan dimension(1) inclusive(true) ins(%xs : !grid) outs(%blank, %per_row : !grid, tensor<2xi32>) {
  ^bb0(%so_far: i32, %x: i32):
    %next = arith.subi %so_far, %x : i32
    tm_tensor.yield %next : i32
  } -> !grid, tensor<2xi32>
  %0 = vector.transfer_read %left#0[%c0, %c0], %pad : !grid, vector<2x3xi32>
  vector.print %0 : vector<2x3xi32>
  %1 = vector.transfer_read %left#1[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %1 : vector<2xi32>

  %down:2 = "iree_linalg_ext.scan"(%xs, %blank, %per_column) <{dimension = 0 : i64, inclusive = false}> ({
  ^bb0(%so_far: i32, %x: i32):
    %next = arith.muli %so_far, %x : i32
    "iree_linalg_ext.yield"(%next) : (i32) -> ()
  }) : (!grid, !grid, tensor<3xi32>) -> (!grid, tensor<3xi32>)
  %2 = vector.transfer_read %down#0[%c0, %c0], %pad : !grid, vector<2x3xi32>
  vector.print %2 : vector<2x3xi32>
  %3 = vector.transfer_read %down#1[%c0], %pad : tensor<3xi32>, vector<3xi32>
  vector.print %3 : vector<3xi32>

  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %length = %c0 to %c4 step %c1 {
    func.call @offsets(%length) : (index) -> ()
  }
  return
}

// In place, on memrefs of any length.
func.func @offsets(%length: index) {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i32
  %pad = arith.constant -1 : i32
  %cells = memref.alloca(%length) : memref<?xi32>
  %total = memref.alloca() : memref<i32>
  linalg.fill ins(%three : i32) outs(%cells : memref<?xi32>)
  memref.store %three, %total[] : memref<i32>
  iree_linalg_ext.scan dimension(0) inclusive(false) ins(%cells : memref<?xi32>) outs(%cells, %total : memref<?xi32>, memref<i32>) {
  ^bb0(%so_far: i32, %x: i32):
    %next = arith.addi %so_far, %x : i32
    iree_linalg_ext.yield %next : i32
  }
  %0 = vector.transfer_read %cells[%c0], %pad : memref<?xi32>, vector<3xi32>
  vector.print %0 : vector<3xi32>
  %1 = memref.load %total[] : memref<i32>
  vector.print %1 : i32
  return
}
