// Some printers give the accumulator's type too.
#dot = {
  indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
  iterator_types = ["reduction"]
}

func.func @main() {
  %pair = arith.constant dense<[3, 4]> : vector<2xi32>
  %start = arith.constant 100 : i32
  %sum = vector.contract #dot %pair, %pair, %start : vector<2xi32>, vector<2xi32>, i32 into i32
  vector.print %sum : i32
  return
}
