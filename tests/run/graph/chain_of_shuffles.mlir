// Each shuffle names its counter four times, so the subscript of all of them together would have 4^16 parts.
#shuffle = affine_map<(i) -> (i floordiv 4 + (i floordiv 2 mod 2) * 4 + (i mod 2) * 2 + i floordiv 8)>
#same = affine_map<(i) -> (i)>
#shuffling = {indexing_maps = [#shuffle, #same], iterator_types = ["parallel"]}
!row = tensor<8xi32>

func.func @shuffled(%0: !row) -> !row {
  %blank = tensor.empty() : !row
  %1 = linalg.generic #shuffling ins(%0 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %2 = linalg.generic #shuffling ins(%1 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %3 = linalg.generic #shuffling ins(%2 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %4 = linalg.generic #shuffling ins(%3 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %5 = linalg.generic #shuffling ins(%4 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %6 = linalg.generic #shuffling ins(%5 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %7 = linalg.generic #shuffling ins(%6 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %8 = linalg.generic #shuffling ins(%7 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %9 = linalg.generic #shuffling ins(%8 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %10 = linalg.generic #shuffling ins(%9 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %11 = linalg.generic #shuffling ins(%10 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %12 = linalg.generic #shuffling ins(%11 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %13 = linalg.generic #shuffling ins(%12 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %14 = linalg.generic #shuffling ins(%13 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %15 = linalg.generic #shuffling ins(%14 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  %16 = linalg.generic #shuffling ins(%15 : !row) outs(%blank : !row) { ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 } -> !row
  return %16 : !row
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %x = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]> : !row
  %y = call @shuffled(%x) : (!row) -> !row
  %cells = vector.transfer_read %y[%c0], %zero : !row, vector<8xi32>
  vector.print %cells : vector<8xi32>
  return
}
