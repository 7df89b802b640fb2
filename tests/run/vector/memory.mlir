// Loads and stores. Each masked op runs with all lanes on, with some, and with a mask known at compile time.
memref.global "private" @grid : memref<3x4xi32> = dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]>

func.func @show(%cells: memref<3x4xi32>) {
  %c0 = arith.constant 0 : index
  %all = vector.load %cells[%c0, %c0] : memref<3x4xi32>, vector<12xi32>
  vector.print %all : vector<12xi32>
  return
}

func.func @masked(%cells: memref<3x4xi32>, %mask: vector<5xi1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %other = arith.constant dense<[-1, -2, -3, -4, -5]> : vector<5xi32>
  %offsets = arith.constant dense<[6, -4, 0, 6, 2]> : vector<5xi8>
  %loaded = vector.maskedload %cells[%c0, %c1], %mask, %other : memref<3x4xi32>, vector<5xi1>, vector<5xi32> into vector<5xi32>
  vector.print %loaded : vector<5xi32>
  %expanded = vector.expandload %cells[%c1, %c0], %mask, %other : memref<3x4xi32>, vector<5xi1>, vector<5xi32> into vector<5xi32>
  vector.print %expanded : vector<5xi32>
  %gathered = vector.gather %cells[%c1, %c1][%offsets], %mask, %other
    : memref<3x4xi32>, vector<5xi8>, vector<5xi1>, vector<5xi32> into vector<5xi32>
  vector.print %gathered : vector<5xi32>
  vector.maskedstore %cells[%c0, %c0], %mask, %gathered : memref<3x4xi32>, vector<5xi1>, vector<5xi32>
  vector.compressstore %cells[%c1, %c1], %mask, %loaded : memref<3x4xi32>, vector<5xi1>, vector<5xi32>
  vector.scatter %cells[%c1, %c1][%offsets], %mask, %expanded : memref<3x4xi32>, vector<5xi8>, vector<5xi1>, vector<5xi32>
  call @show(%cells) : (memref<3x4xi32>) -> ()
  return
}

func.func @constant_masks(%cells: memref<3x4xi32>) {
  %c0 = arith.constant 0 : index
  %mask = arith.constant dense<[true, true, false, true]> : vector<4xi1>
  %other = arith.constant dense<0> : vector<4xi32>
  %expanded = vector.expandload %cells[%c0, %c0], %mask, %other : memref<3x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.maskedstore %cells[%c0, %c0], %mask, %expanded : memref<3x4xi32>, vector<4xi1>, vector<4xi32>
  call @show(%cells) : (memref<3x4xi32>) -> ()
  // The lanes that are off point far outside any buffer.
  %offsets = arith.constant dense<[[3, 1000000000000], [11, -1000000000000]]> : vector<2x2xindex>
  %column = vector.constant_mask [2, 1] : vector<2x2xi1>
  %zeros = arith.constant dense<0> : vector<2x2xi32>
  %gathered = vector.gather %cells[%c0, %c0][%offsets], %column, %zeros
    : memref<3x4xi32>, vector<2x2xindex>, vector<2x2xi1>, vector<2x2xi32> into vector<2x2xi32>
  vector.print %gathered : vector<2x2xi32>
  return
}

func.func @main() {
  %cells = memref.get_global @grid : memref<3x4xi32>
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %point = vector.load %cells[%c2, %c2] {alignment = 4, nontemporal = true} : memref<3x4xi32>, vector<i32>
  %three = vector.broadcast %point : vector<i32> to vector<3xi32>
  vector.store %three, %cells[%c0, %c0] : memref<3x4xi32>, vector<3xi32>
  call @show(%cells) : (memref<3x4xi32>) -> ()

  %vectors = memref.alloca() : memref<3xvector<3xi32>>
  vector.store %three, %vectors[%c2] : memref<3xvector<3xi32>>, vector<3xi32>
  %again = vector.load %vectors[%c2] : memref<3xvector<3xi32>>, vector<3xi32>
  vector.print %again : vector<3xi32>

  %all = arith.constant dense<true> : vector<5xi1>
  %some = arith.constant dense<[false, true, true, false, true]> : vector<5xi1>
  call @masked(%cells, %all) : (memref<3x4xi32>, vector<5xi1>) -> ()
  call @masked(%cells, %some) : (memref<3x4xi32>, vector<5xi1>) -> ()
  call @constant_masks(%cells) : (memref<3x4xi32>) -> ()

  // Upstream packs the lanes of a plain store into bits.
  %flags = memref.alloca() : memref<8xi1>
  vector.store %some, %flags[%c0] : memref<8xi1>, vector<5xi1>
  %unpacked = vector.load %flags[%c0] : memref<8xi1>, vector<5xi1>
  vector.print %unpacked : vector<5xi1>
  return
}
