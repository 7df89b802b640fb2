// Vectors from the lanes of others, from scalars, and in slices.
func.func @mix(%a: vector<3xi16>, %b: vector<2xi16>, %m: vector<2x4xf64>, %point: vector<i8>) {
  %picked = vector.shuffle %a, %b [4, 0, 0, 2, 3] : vector<3xi16>, vector<2xi16>
  vector.print %picked : vector<5xi16>
  %holed = vector.shuffle %a, %b [-1, 3] : vector<3xi16>, vector<2xi16>
  %kept = vector.extract %holed[1] : i16 from vector<2xi16>
  vector.print %kept : i16
  %negated = arith.negf %m : vector<2x4xf64>
  %rows = vector.shuffle %m, %negated [3, 0, 2] : vector<2x4xf64>, vector<2x4xf64>
  vector.print %rows : vector<3x4xf64>
  %pair = vector.shuffle %point, %point [1, 0] : vector<i8>, vector<i8>
  vector.print %pair : vector<2xi8>

  %zipped = vector.interleave %m, %negated : vector<2x4xf64> -> vector<2x8xf64>
  vector.print %zipped : vector<2x8xf64>
  %twice = vector.interleave %point, %point : vector<i8> -> vector<2xi8>
  vector.print %twice : vector<2xi8>
  %even, %odd = vector.deinterleave %m : vector<2x4xf64> -> vector<2x2xf64>
  vector.print %even : vector<2x2xf64>
  vector.print %odd : vector<2x2xf64>

  %x, %y, %z = vector.to_elements %a : vector<3xi16>
  %built = vector.from_elements %z, %y, %x, %x, %kept, %z : vector<3x2xi16>
  vector.print %built : vector<3x2xi16>

  %box = vector.extract_strided_slice %rows {offsets = [1, 1], sizes = [2, 3], strides = [1, 1]} : vector<3x4xf64> to vector<2x3xf64>
  vector.print %box : vector<2x3xf64>
  %tail = vector.extract_strided_slice %rows {offsets = [2], sizes = [1], strides = [1]} : vector<3x4xf64> to vector<1x4xf64>
  vector.print %tail : vector<1x4xf64>
  %zeros = arith.constant dense<0.0> : vector<2x3x4xf64>
  %placed = vector.insert_strided_slice %box, %zeros {offsets = [1, 0, 1], strides = [1, 1]} : vector<2x3xf64> into vector<2x3x4xf64>
  vector.print %placed : vector<2x3x4xf64>
  return
}

func.func @main() {
  %a = arith.constant dense<[1, 2, 3]> : vector<3xi16>
  %b = arith.constant dense<[-4, -5]> : vector<2xi16>
  %m = arith.constant dense<[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]]> : vector<2x4xf64>
  %point = arith.constant dense<9> : vector<i8>
  call @mix(%a, %b, %m, %point) : (vector<3xi16>, vector<2xi16>, vector<2x4xf64>, vector<i8>) -> ()
  %steps = vector.step : vector<5xindex>
  vector.print %steps : vector<5xindex>
  return
}
