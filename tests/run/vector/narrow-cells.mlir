// upstream: cannot, because its vectors lie bit to bit where its scalars take whole bytes
memref.global "private" constant @flags : memref<8xi1> = dense<[true, false, false, true, true, false, true, false]>
memref.global "private" constant @nibbles : memref<2x4xi4> = dense<[[1, 2, 3, 4], [5, 6, 7, -8]]>
memref.global "private" constant @triples : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>

func.func @reads(%flags: memref<8xi1>, %nibbles: memref<2x4xi4>, %mask: vector<4xi1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant false
  %loaded = vector.load %flags[%c0] : memref<8xi1>, vector<8xi1>
  vector.print %loaded : vector<8xi1>
  %read = vector.transfer_read %flags[%c1], %no {in_bounds = [true]} : memref<8xi1>, vector<4xi1>
  vector.print %read : vector<4xi1>
  %affine = affine.vector_load %nibbles[0, 0] : memref<2x4xi4>, vector<2x4xi4>
  vector.print %affine : vector<2x4xi4>

  %zeros = arith.constant dense<0> : vector<4xi4>
  %offsets = arith.constant dense<[3, 2, 1, 0]> : vector<4xi32>
  %masked = vector.maskedload %nibbles[%c1, %c0], %mask, %zeros
      : memref<2x4xi4>, vector<4xi1>, vector<4xi4> into vector<4xi4>
  vector.print %masked : vector<4xi4>
  %expanded = vector.expandload %nibbles[%c1, %c0], %mask, %zeros
      : memref<2x4xi4>, vector<4xi1>, vector<4xi4> into vector<4xi4>
  vector.print %expanded : vector<4xi4>
  %gathered = vector.gather %nibbles[%c1, %c0][%offsets], %mask, %zeros
      : memref<2x4xi4>, vector<4xi32>, vector<4xi1>, vector<4xi4> into vector<4xi4>
  vector.print %gathered : vector<4xi4>
  return
}

func.func @show(%m: memref<4xi24>) {
  %zeros = arith.constant dense<0> : vector<4xi24>
  %all = affine.for %i = 0 to 4 iter_args(%lanes = %zeros) -> vector<4xi24> {
    %cell = memref.load %m[%i] : memref<4xi24>
    %more = vector.insert %cell, %lanes[%i] : i24 into vector<4xi24>
    affine.yield %more : vector<4xi24>
  }
  vector.print %all : vector<4xi24>
  return
}

func.func @writes(%mask: vector<4xi1>) {
  %c0 = arith.constant 0 : index
  %m = memref.alloca() : memref<4xi24>
  %first = arith.constant dense<[1, -2, 3, -4]> : vector<4xi24>
  %second = arith.addi %first, %first : vector<4xi24>
  vector.store %first, %m[%c0] : memref<4xi24>, vector<4xi24>
  call @show(%m) : (memref<4xi24>) -> ()
  vector.transfer_write %second, %m[%c0] : vector<4xi24>, memref<4xi24>
  call @show(%m) : (memref<4xi24>) -> ()
  affine.vector_store %first, %m[0] : memref<4xi24>, vector<4xi24>
  vector.compressstore %m[%c0], %mask, %second : memref<4xi24>, vector<4xi1>, vector<4xi24>
  call @show(%m) : (memref<4xi24>) -> ()
  %whole = vector.type_cast %m : memref<4xi24> to memref<vector<4xi24>>
  memref.store %second, %whole[] : memref<vector<4xi24>>
  call @show(%m) : (memref<4xi24>) -> ()
  return
}

// A vector in memory has packed lanes and padded rows, which the scalars behind these casts have not.
func.func @casts(%flags: memref<8xi1>) {
  %c1 = arith.constant 1 : index
  %as_one = vector.type_cast %flags : memref<8xi1> to memref<vector<8xi1>>
  %all = memref.load %as_one[] : memref<vector<8xi1>>
  vector.print %all : vector<8xi1>
  %triples = memref.get_global @triples : memref<2x3xi32>
  %rows = vector.type_cast %triples : memref<2x3xi32> to memref<2xvector<3xi32>>
  %second = vector.load %rows[%c1] : memref<2xvector<3xi32>>, vector<3xi32>
  vector.print %second : vector<3xi32>
  %zeros = arith.constant dense<0> : vector<3xi32>
  %overrun = vector.transfer_read %rows[%c1], %zeros : memref<2xvector<3xi32>>, vector<2x3xi32>
  vector.print %overrun : vector<2x3xi32>
  %matrix = vector.type_cast %rows : memref<2xvector<3xi32>> to memref<vector<2x3xi32>>
  %both = affine.load %matrix[] : memref<vector<2x3xi32>>
  vector.print %both : vector<2x3xi32>
  return
}

func.func @main() {
  %flags = memref.get_global @flags : memref<8xi1>
  %nibbles = memref.get_global @nibbles : memref<2x4xi4>
  %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  call @reads(%flags, %nibbles, %mask) : (memref<8xi1>, memref<2x4xi4>, vector<4xi1>) -> ()
  call @writes(%mask) : (vector<4xi1>) -> ()
  call @casts(%flags) : (memref<8xi1>) -> ()
  return
}
