// upstream: cannot, because it lacks these dialects.

func.func @main() {
  %c0 = arith.constant 0 : index
  %no_value = arith.constant 0.0 : f32
  %no_index = arith.constant 0 : i32

  // Of equal values the first wins, and a NaN never does.
  %xs = arith.constant dense<[[3.0, 9.0, 1.0, 9.0, 3.0, 0.0, 8.0, 3.0], [0x7FC00000, 1.0, 2.0, 3.0, 0x7FC00000, 4.0, 6.0, 5.0]]> : tensor<2x8xf32>
  %lowest = arith.constant dense<0xFF800000> : tensor<2x4xf32>
  %nowhere = arith.constant dense<2147483647> : tensor<2x4xi32>
  %top:2 = tm_tensor.topk dimension(1) ins(%xs : tensor<2x8xf32>) outs(%lowest, %nowhere : tensor<2x4xf32>, tensor<2x4xi32>) {
  ^bb0(%new: f32, %old: f32):
    %wins = arith.cmpf ogt, %new, %old : f32
    tm_tensor.yield %wins : i1
  } -> tensor<2x4xf32>, tensor<2x4xi32>
  %0 = vector.transfer_read %top#0[%c0, %c0], %no_value : tensor<2x4xf32>, vector<2x4xf32>
  vector.print %0 : vector<2x4xf32>
  %1 = vector.transfer_read %top#1[%c0, %c0], %no_index : tensor<2x4xi32>, vector<2x4xi32>
  vector.print %1 : vector<2x4xi32>

  // The inits compete, and given indices settle ties.
  %ys = arith.constant dense<[[5.0, 7.0], [1.0, 8.0], [5.0, 9.0]]> : tensor<3x2xf32>
  %open = tensor.cast %ys : tensor<3x2xf32> to tensor<?x?xf32>
  %names = arith.constant dense<[[30, 31], [20, 21], [10, 11]]> : tensor<3x2xi32>
  %kept = arith.constant dense<[[6.0, 2.0], [6.0, 7.5]]> : tensor<2x2xf32>
  %kept_names = arith.constant dense<[[40, 41], [50, 51]]> : tensor<2x2xi32>
  %least:2 = iree_linalg_ext.topk dimension(0) ins(%open, %names : tensor<?x?xf32>, tensor<3x2xi32>) outs(%kept, %kept_names : tensor<2x2xf32>, tensor<2x2xi32>) {
  ^bb0(%new: f32, %old: f32):
    %wins = arith.cmpf olt, %new, %old : f32
    iree_linalg_ext.yield %wins : i1
  } -> tensor<2x2xf32>, tensor<2x2xi32>
  %2 = vector.transfer_read %least#0[%c0, %c0], %no_value : tensor<2x2xf32>, vector<2x2xf32>
  vector.print %2 : vector<2x2xf32>
  %3 = vector.transfer_read %least#1[%c0, %c0], %no_index : tensor<2x2xi32>, vector<2x2xi32>
  vector.print %3 : vector<2x2xi32>

  %c1 = arith.constant 1 : index
  %c11 = arith.constant 11 : index
  scf.for %k = %c0 to %c11 step %c1 {
    func.call @largest(%k) : (index) -> ()
  }
  return
}

// Heaps of every size, up to more than there are values.
func.func @largest(%k: index) {
  %c0 = arith.constant 0 : index
  %none = arith.constant -1 : i32
  %pad = arith.constant -2 : i32
  %xs = arith.constant dense<[4, 0, 6, 2, 8, 1, 7, 3, 5]> : tensor<9xi32>
  %blank = tensor.splat %none[%k] : tensor<?xi32>
  %top:2 = "iree_linalg_ext.topk"(%xs, %blank, %blank) <{dimension = 0 : i64}> ({
  ^bb0(%new: i32, %old: i32):
    %wins = arith.cmpi sgt, %new, %old : i32
    "iree_linalg_ext.yield"(%wins) : (i1) -> ()
  }) : (tensor<9xi32>, tensor<?xi32>, tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>)
  %0 = vector.transfer_read %top#1[%c0], %pad : tensor<?xi32>, vector<10xi32>
  vector.print %0 : vector<10xi32>
  return
}
