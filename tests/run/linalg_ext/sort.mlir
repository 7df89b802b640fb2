// upstream: cannot, because it lacks these dialects.

!keys = tensor<2x5xf32>
!tags = tensor<2x5xi64>

func.func @main() {
  %keys = arith.constant dense<[[2.0, 7.0, 2.0, -1.0, 7.0], [2.0, 3.0, 9.0, 3.0, 3.0]]> : !keys
  %tags = arith.constant dense<[[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]> : !tags

  // Equal keys keep their order, whether or not the comparator is strict.
  %falling:2 = tm_tensor.sort dimension(1) outs(%keys, %tags : !keys, !tags) {
  ^bb0(%a: f32, %b: f32, %i: i64, %j: i64):
    %is_first = arith.cmpf oge, %a, %b : f32
    tm_tensor.yield %is_first : i1
  } -> !keys, !tags
  func.call @show(%falling#0, %falling#1) : (!keys, !tags) -> ()

  %new_keys = tensor.empty() : !keys
  %new_tags = tensor.empty() : !tags
  %columns:2 = iree_linalg_ext.sort dimension(0) is_stable(true) ins(%keys, %tags : !keys, !tags) outs(%new_keys, %new_tags : !keys, !tags) {
  ^bb0(%a: f32, %b: f32, %i: i64, %j: i64):
    %is_first = arith.cmpf olt, %a, %b : f32
    iree_linalg_ext.yield %is_first : i1
  } -> !keys, !tags
  func.call @show(%columns#0, %columns#1) : (!keys, !tags) -> ()

  %by_tag:2 = "tm_tensor.sort"(%keys, %tags) <{dimension = 1 : i64, operandSegmentSizes = array<i32: 0, 2>}> ({
  ^bb0(%a: f32, %b: f32, %i: i64, %j: i64):
    %is_first = arith.cmpi sgt, %i, %j : i64
    "tm_tensor.yield"(%is_first) : (i1) -> ()
  }) : (!keys, !tags) -> (!keys, !tags)
  func.call @show(%by_tag#0, %by_tag#1) : (!keys, !tags) -> ()

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c70 = arith.constant 70 : index
  %short = scf.for %length = %c0 to %c70 step %c1 iter_args(%sum = %c0) -> index {
    %faults = func.call @faults(%length) : (index) -> index
    %next = arith.addi %sum, %faults : index
    scf.yield %next : index
  }
  vector.print %short : index
  %many = arith.constant 20011 : index
  %long = func.call @faults(%many) : (index) -> index
  vector.print %long : index
  return
}

func.func @show(%keys: !keys, %tags: !tags) {
  %c0 = arith.constant 0 : index
  %no_key = arith.constant 0.0 : f32
  %no_tag = arith.constant 0 : i64
  %0 = vector.transfer_read %keys[%c0, %c0], %no_key : !keys, vector<2x5xf32>
  vector.print %0 : vector<2x5xf32>
  %1 = vector.transfer_read %tags[%c0, %c0], %no_tag : !tags, vector<2x5xi64>
  vector.print %1 : vector<2x5xi64>
  return
}

func.func @key(%i: index) -> index {
  %factor = arith.constant 2654435761 : index
  %c13 = arith.constant 13 : index
  %c7 = arith.constant 7 : index
  %product = arith.muli %i, %factor : index
  %high = arith.shrui %product, %c7 : index
  %key = arith.remui %high, %c13 : index
  return %key : index
}

// Sorts positions by their keys, and counts the neighbours that do not rise by key and then by position.
func.func @faults(%length: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %positions = tensor.generate %length {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  %sorted = iree_linalg_ext.sort dimension(0) outs(%positions : tensor<?xindex>) {
  ^bb0(%i: index, %j: index):
    %a = func.call @key(%i) : (index) -> index
    %b = func.call @key(%j) : (index) -> index
    %is_first = arith.cmpi ult, %a, %b : index
    iree_linalg_ext.yield %is_first : i1
  } -> tensor<?xindex>
  %faults = scf.for %at = %c1 to %length step %c1 iter_args(%count = %c0) -> index {
    %before = arith.subi %at, %c1 : index
    %i = tensor.extract %sorted[%before] : tensor<?xindex>
    %j = tensor.extract %sorted[%at] : tensor<?xindex>
    %a = func.call @key(%i) : (index) -> index
    %b = func.call @key(%j) : (index) -> index
    %is_tie = arith.cmpi eq, %a, %b : index
    %is_earlier = arith.cmpi ult, %i, %j : index
    %is_less = arith.cmpi ult, %a, %b : index
    %rises = arith.select %is_tie, %is_earlier, %is_less : i1
    %more = arith.addi %count, %c1 : index
    %next = arith.select %rises, %count, %more : index
    scf.yield %next : index
  }
  return %faults : index
}
