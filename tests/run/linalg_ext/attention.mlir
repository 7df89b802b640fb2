// upstream: cannot, because it lacks these dialects.

!queries = tensor<1x3x4xf32>
!keys = tensor<1x2x4xf32>
!values = tensor<1x2x2xf32>
!result = tensor<1x3x2xf32>

#query = affine_map<(b, m, n, k1, k2) -> (b, m, k1)>
#transposed_key = affine_map<(b, m, n, k1, k2) -> (k1, k2)>
#transposed_value = affine_map<(b, m, n, k1, k2) -> (b, n, k2)>
#key = affine_map<(b, m, n, k1, k2) -> (b, k2, k1)>
#value = affine_map<(b, m, n, k1, k2) -> (b, k2, n)>
#scale = affine_map<(b, m, n, k1, k2) -> ()>
#each_key = affine_map<(b, m, n, k1, k2) -> (k2)>
#output = affine_map<(b, m, n, k1, k2) -> (b, m, n)>

// The products of queries and keys are (0, 0), (2, 0) and (0, 400), and the first result is the first key's weight.
func.func @main() {
  %q = arith.constant dense<[[[0.0, 0.0, 1.0, 0.0], [2.0, 0.0, 0.0, 0.0], [0.0, 400.0, 0.0, 0.0]]]> : !queries
  %k = arith.constant dense<[[[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]]]> : !keys
  %v = arith.constant dense<[[[1.0, 10.0], [0.0, 20.0]]]> : !values
  %old = arith.constant dense<77.0> : !result

  %0 = tm_tensor.attention ins(%q, %k, %v : !queries, !keys, !values) outs(%old : !result) -> !result
  func.call @show(%0) : (!result) -> ()
  %1 = tm_tensor.attention {scale = 1.0 : f64} ins(%q, %k, %v : !queries, !keys, !values) outs(%old : !result) -> !result
  func.call @show(%1) : (!result) -> ()

  %seen = arith.constant dense<[[[true, false], [false, false], [true, true]]]> : tensor<1x3x2xi1>
  %2 = tm_tensor.attention <scale = 1.0> ins(%q, %k, %v, %seen : !queries, !keys, !values, tensor<1x3x2xi1>) outs(%old : !result) -> !result
  func.call @show(%2) : (!result) -> ()

  // The mask is added after scaling.
  %bias = arith.constant dense<[[[0xFF800000, 0.0], [0.0, 1.0], [200.0, 0.0]]]> : tensor<1x3x2xf32>
  %open = tensor.cast %q : !queries to tensor<?x?x?xf32>
  %3 = "tm_tensor.attention"(%open, %k, %v, %bias, %old) <{operandSegmentSizes = array<i32: 4, 1>}>
    : (tensor<?x?x?xf32>, !keys, !values, tensor<1x3x2xf32>, !result) -> !result
  func.call @show(%3) : (!result) -> ()

  // One key for the whole batch, transposed operands, and a mask that is the same for each query.
  %half = arith.constant 0.5 : f32
  %kt = arith.constant dense<[[1.0, 0.0], [0.0, 1.0], [0.0, 0.0], [0.0, 0.0]]> : tensor<4x2xf32>
  %vt = arith.constant dense<[[[1.0, 0.0], [10.0, 20.0]]]> : !values
  %favour = arith.constant dense<[0.0, 1.0]> : tensor<2xf32>
  %4 = iree_linalg_ext.attention <indexing_maps = [#query, #transposed_key, #transposed_value, #scale, #each_key, #output]>
      ins(%q, %kt, %vt, %half, %favour : !queries, tensor<4x2xf32>, !values, f32, tensor<2xf32>) outs(%old : !result) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> !result
  func.call @show(%4) : (!result) -> ()

  // Halves are summed as f32. The region hides the keys after each query.
  %q16 = arith.truncf %q : !queries to tensor<1x3x4xf16>
  %k16 = arith.truncf %k : !keys to tensor<1x2x4xf16>
  %v16 = arith.truncf %v : !values to tensor<1x2x2xf16>
  %old16 = tensor.empty() : tensor<1x3x2xf16>
  %large = arith.constant 1000.0 : f16
  %5 = iree_linalg_ext.attention {indexing_maps = [#query, #key, #value, #scale, #output]}
      ins(%q16, %k16, %v16, %large : tensor<1x3x4xf16>, tensor<1x2x4xf16>, tensor<1x2x2xf16>, f16) outs(%old16 : tensor<1x3x2xf16>) {
  ^bb0(%score: f32):
    %query = iree_linalg_ext.index 1 : index
    %key = iree_linalg_ext.index 2 : index
    %is_past = arith.cmpi ule, %key, %query : index
    %hidden = arith.constant 0xFF800000 : f32
    %causal = arith.select %is_past, %score, %hidden : f32
    iree_linalg_ext.yield %causal : f32
  } -> tensor<1x3x2xf16>
  %wide = arith.extf %5 : tensor<1x3x2xf16> to !result
  func.call @show(%wide) : (!result) -> ()
  return
}

// In thousandths.
func.func @show(%result: !result) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %thousand = arith.constant dense<1000.0> : vector<3x2xf32>
  %cells = vector.transfer_read %result[%c0, %c0, %c0], %pad : !result, vector<3x2xf32>
  %scaled = arith.mulf %cells, %thousand : vector<3x2xf32>
  %rounded = math.round %scaled : vector<3x2xf32>
  vector.print %rounded : vector<3x2xf32>
  return
}
