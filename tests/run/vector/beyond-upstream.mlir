// upstream: cannot, because it does not lower these forms. The results follow from the ops' descriptions.
#rows = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]

func.func @rows(%m: vector<3x2xi32>, %i: index, %far: index) {
  %row = vector.extract %m[%i] : vector<2xi32> from vector<3x2xi32>
  %one = vector.extract %m[%i, 1] : i32 from vector<3x2xi32>
  %c1 = arith.constant 1 : index
  %before = arith.subi %i, %c1 : index
  %moved = vector.insert %row, %m[%before] : vector<2xi32> into vector<3x2xi32>
  %changed = vector.insert %one, %moved[%i, 0] : i32 into vector<3x2xi32>
  vector.print %changed : vector<3x2xi32>
  // The result is poison, but the program goes on.
  %poison = vector.insert %row, %m[%far] : vector<2xi32> into vector<3x2xi32>
  return
}

func.func @contractions(%m: vector<2x3xi8>, %v: vector<3xi8>) {
  %start = arith.constant dense<[1000, -1000]> : vector<2xi32>
  %wide = vector.contract {indexing_maps = #rows, iterator_types = ["parallel", "reduction"]} %m, %v, %start
    : vector<2x3xi8>, vector<3xi8> into vector<2xi32>
  vector.print %wide : vector<2xi32>
  %peaks = vector.contract {indexing_maps = #rows, iterator_types = ["parallel", "reduction"], kind = #vector.kind<maxsi>}
    %m, %v, %start : vector<2x3xi8>, vector<3xi8> into vector<2xi32>
  vector.print %peaks : vector<2xi32>
  return
}

func.func @boxes(%m: vector<3x2xi32>, %i: index, %mask: vector<2x2xi1>) {
  %c0 = arith.constant 0 : index
  %cells = memref.alloca() : memref<3x2xi32>
  vector.store %m, %cells[%c0, %c0] : memref<3x2xi32>, vector<3x2xi32>
  %zeros = arith.constant dense<0> : vector<2x2xi32>
  %expanded = vector.expandload %cells[%c0, %c0], %mask, %zeros : memref<3x2xi32>, vector<2x2xi1>, vector<2x2xi32> into vector<2x2xi32>
  vector.print %expanded : vector<2x2xi32>
  %sevens = arith.constant dense<7> : vector<2x2xi32>
  %chosen = vector.mask %mask, %sevens { vector.yield %expanded : vector<2x2xi32> } : vector<2x2xi1> -> vector<2x2xi32>
  vector.print %chosen : vector<2x2xi32>

  %vectors = memref.alloca() : memref<2xvector<2x3xi32>>
  %turned = vector.transpose %m, [1, 0] : vector<3x2xi32> to vector<2x3xi32>
  %twice = vector.broadcast %turned : vector<2x3xi32> to vector<2x2x3xi32>
  vector.transfer_write %twice, %vectors[%i] : vector<2x2x3xi32>, memref<2xvector<2x3xi32>>
  %stored = memref.load %vectors[%i] : memref<2xvector<2x3xi32>>
  %pad = arith.addi %stored, %stored : vector<2x3xi32>
  %read = vector.transfer_read %vectors[%i], %pad : memref<2xvector<2x3xi32>>, vector<2x2x3xi32>
  vector.print %read : vector<2x2x3xi32>
  return
}

func.func @main() {
  %m = arith.constant dense<[[1, 2], [3, 4], [5, 6]]> : vector<3x2xi32>
  %c1 = arith.constant 1 : index
  %far = arith.constant 1000000000 : index
  call @rows(%m, %c1, %far) : (vector<3x2xi32>, index, index) -> ()
  %bytes = arith.constant dense<[[100, -100, 2], [-3, 4, 5]]> : vector<2x3xi8>
  %v = arith.constant dense<[100, 1, -1]> : vector<3xi8>
  call @contractions(%bytes, %v) : (vector<2x3xi8>, vector<3xi8>) -> ()
  %mask = arith.constant dense<[[false, true], [true, true]]> : vector<2x2xi1>
  call @boxes(%m, %c1, %mask) : (vector<3x2xi32>, index, vector<2x2xi1>) -> ()
  return
}
