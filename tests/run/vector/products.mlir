// Multiply-adds, outer products and contractions. The large floats show where the start is added.
#product = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
#reduction_first = {
  indexing_maps = [affine_map<(k, i, j) -> (i, k)>, affine_map<(k, i, j) -> (k, j)>, affine_map<(k, i, j) -> (j, i)>],
  iterator_types = ["reduction", "parallel", "parallel"]
}
#batched = {
  indexing_maps = [affine_map<(b, k) -> (b, k)>, affine_map<(b, k) -> (k, b)>, affine_map<(b, k) -> (b)>],
  iterator_types = ["parallel", "reduction"]
}
#trace = {
  indexing_maps = [affine_map<(k, l) -> (k, l)>, affine_map<(k, l) -> (l, k)>, affine_map<(k, l) -> ()>],
  iterator_types = ["reduction", "reduction"]
}

func.func @contract(%a: vector<2x3xf32>, %b: vector<3x2xf32>, %c: vector<2x2xf32>, %depth: index) {
  %last = vector.contract #product %a, %b, %c : vector<2x3xf32>, vector<3x2xf32> into vector<2x2xf32>
  vector.print %last : vector<2x2xf32>
  %first = vector.contract #reduction_first %a, %b, %c : vector<2x3xf32>, vector<3x2xf32> into vector<2x2xf32>
  vector.print %first : vector<2x2xf32>
  %row = vector.extract %c[0] : vector<2xf32> from vector<2x2xf32>
  %diagonal = vector.contract #batched %a, %b, %row : vector<2x3xf32>, vector<3x2xf32> into vector<2xf32>
  vector.print %diagonal : vector<2xf32>
  %start = vector.extract %row[0] : f32 from vector<2xf32>
  %sum = vector.contract #trace %a, %b, %start : vector<2x3xf32>, vector<3x2xf32> into f32
  vector.print %sum : f32
  %c1 = arith.constant 1 : index
  %mask = vector.create_mask %depth, %c1, %depth : vector<2x2x3xi1>
  %some = vector.mask %mask {
    vector.contract #product %a, %b, %c : vector<2x3xf32>, vector<3x2xf32> into vector<2x2xf32>
  } : vector<2x2x3xi1> -> vector<2x2xf32>
  vector.print %some : vector<2x2xf32>
  return
}

func.func @outer(%x: vector<2xf32>, %c: vector<2x2xf32>, %n: vector<3xi32>, %scale: i32) {
  %plain = vector.outerproduct %x, %x : vector<2xf32>, vector<2xf32>
  vector.print %plain : vector<2x2xf32>
  %largest = vector.outerproduct %x, %x, %c {kind = #vector.kind<maxnumf>} : vector<2xf32>, vector<2xf32>
  vector.print %largest : vector<2x2xf32>
  %mask = vector.constant_mask [1, 2] : vector<2x2xi1>
  %some = vector.mask %mask { vector.outerproduct %x, %x, %c : vector<2xf32>, vector<2xf32> } : vector<2x2xi1> -> vector<2x2xf32>
  vector.print %some : vector<2x2xf32>
  %scaled = vector.outerproduct %n, %scale, %n : vector<3xi32>, i32
  vector.print %scaled : vector<3xi32>
  %fused = vector.fma %plain, %c, %some : vector<2x2xf32>
  vector.print %fused : vector<2x2xf32>
  return
}

func.func @main() {
  %a = arith.constant dense<[[1.0e8, -1.0e8, 1.0], [1.0, 2.0, 3.0]]> : vector<2x3xf32>
  %b = arith.constant dense<[[1.0, 2.0], [1.0, 2.0], [5.0, 6.0]]> : vector<3x2xf32>
  %c = arith.constant dense<[[1.0, 2.0], [3.0, 0.5]]> : vector<2x2xf32>
  %c2 = arith.constant 2 : index
  call @contract(%a, %b, %c, %c2) : (vector<2x3xf32>, vector<3x2xf32>, vector<2x2xf32>, index) -> ()
  %x = arith.constant dense<[1.5, -2.0]> : vector<2xf32>
  %n = arith.constant dense<[1, -2, 3]> : vector<3xi32>
  %ten = arith.constant 10 : i32
  call @outer(%x, %c, %n, %ten) : (vector<2xf32>, vector<2x2xf32>, vector<3xi32>, i32) -> ()
  return
}
