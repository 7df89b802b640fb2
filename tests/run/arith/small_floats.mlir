// upstream: cannot, because its lowering has no arithmetic on floats of 8 bits or fewer

memref.global "private" constant @weights : memref<6xf4E2M1FN> = dense<[0.5, -1.5, 2.4, 5.0, 100.0, -0.0]>
memref.global "private" @bytes : memref<4xf8E4M3FN> = dense<"0x387E7F01">
memref.global "private" @packed : memref<vector<4xf6E3M2FN>> = uninitialized

func.func @scaled(%x: f8E5M2, %by: vector<4xf6E2M3FN>) -> (vector<4xf6E2M3FN>, f8E5M2) {
  %narrow = arith.truncf %x : f8E5M2 to f6E2M3FN
  %all = vector.broadcast %narrow : f6E2M3FN to vector<4xf6E2M3FN>
  %product = arith.mulf %all, %by : vector<4xf6E2M3FN>
  %square = arith.mulf %x, %x : f8E5M2
  return %product, %square : vector<4xf6E2M3FN>, f8E5M2
}

// Ties, a number that is too large, one that is too small, and infinity.
func.func @narrow(%x: vector<6xf32>) {
  %0 = arith.truncf %x : vector<6xf32> to vector<6xf8E5M2>
  %1 = arith.truncf %x : vector<6xf32> to vector<6xf8E4M3>
  %2 = arith.truncf %x : vector<6xf32> to vector<6xf8E4M3FN>
  %3 = arith.truncf %x : vector<6xf32> to vector<6xf8E5M2FNUZ>
  %4 = arith.truncf %x : vector<6xf32> to vector<6xf8E4M3FNUZ>
  %5 = arith.truncf %x : vector<6xf32> to vector<6xf8E4M3B11FNUZ>
  %6 = arith.truncf %x : vector<6xf32> to vector<6xf8E3M4>
  %7 = arith.truncf %x : vector<6xf32> to vector<6xf8E8M0FNU>
  %8 = arith.truncf %x : vector<6xf32> to vector<6xf6E2M3FN>
  %9 = arith.truncf %x : vector<6xf32> to vector<6xf6E3M2FN>
  %10 = arith.truncf %x : vector<6xf32> to vector<6xf4E2M1FN>
  %11 = arith.truncf %x toward_zero : vector<6xf32> to vector<6xf8E4M3FN>
  vector.print %0 : vector<6xf8E5M2>
  vector.print %1 : vector<6xf8E4M3>
  vector.print %2 : vector<6xf8E4M3FN>
  vector.print %3 : vector<6xf8E5M2FNUZ>
  vector.print %4 : vector<6xf8E4M3FNUZ>
  vector.print %5 : vector<6xf8E4M3B11FNUZ>
  vector.print %6 : vector<6xf8E3M4>
  vector.print %7 : vector<6xf8E8M0FNU>
  vector.print %8 : vector<6xf6E2M3FN>
  vector.print %9 : vector<6xf6E3M2FN>
  vector.print %10 : vector<6xf4E2M1FN>
  vector.print %11 : vector<6xf8E4M3FN>
  return
}

func.func @kinds(%x: vector<4xf8E4M3FN>, %y: vector<4xf4E2M1FN>, %mask: vector<4xi1>) {
  %nan = math.isnan %x : vector<4xf8E4M3FN>
  %finite = math.isfinite %x : vector<4xf8E4M3FN>
  %normal = math.isnormal %x : vector<4xf8E4M3FN>
  %infinite = math.isinf %y : vector<4xf4E2M1FN>
  vector.print %nan : vector<4xi1>
  vector.print %finite : vector<4xi1>
  vector.print %normal : vector<4xi1>
  vector.print %infinite : vector<4xi1>
  %least = vector.mask %mask { vector.reduction <minnumf>, %y : vector<4xf4E2M1FN> into f4E2M1FN } : vector<4xi1> -> f4E2M1FN
  %most = vector.mask %mask { vector.reduction <maximumf>, %x : vector<4xf8E4M3FN> into f8E4M3FN } : vector<4xi1> -> f8E4M3FN
  vector.print %least : f4E2M1FN
  vector.print %most : f8E4M3FN
  %bytes = vector.bitcast %y : vector<4xf4E2M1FN> to vector<2xi8>
  %back = vector.bitcast %bytes : vector<2xi8> to vector<4xf4E2M1FN>
  %whole = arith.fptosi %back : vector<4xf4E2M1FN> to vector<4xi8>
  vector.print %whole : vector<4xi8>
  return
}

func.func @product(%n: index) {
  %c0 = arith.constant 0 : index
  %quarter = arith.constant 0.25 : f8E5M2
  %zero = arith.constant 0.0 : f32
  %left = memref.alloc(%n) : memref<8x?xf8E5M2>
  %right = memref.alloc(%n) : memref<?x32xf4E2M1FN>
  %sums = memref.alloc() : memref<8x32xf32>
  linalg.fill ins(%quarter : f8E5M2) outs(%left : memref<8x?xf8E5M2>)
  linalg.fill ins(%zero : f32) outs(%sums : memref<8x32xf32>)
  affine.for %k = 0 to %n {
    // remark: vectorised
    affine.for %j = 0 to 32 {
      %number = arith.index_cast %j : index to i32
      %small = arith.sitofp %number : i32 to f4E2M1FN
      affine.store %small, %right[%k, %j] : memref<?x32xf4E2M1FN>
    }
  }
  linalg.matmul ins(%left, %right : memref<8x?xf8E5M2>, memref<?x32xf4E2M1FN>) outs(%sums : memref<8x32xf32>)
  %row = vector.load %sums[%c0, %c0] : memref<8x32xf32>, vector<8xf32>
  vector.print %row : vector<8xf32>
  memref.dealloc %left : memref<8x?xf8E5M2>
  memref.dealloc %right : memref<?x32xf4E2M1FN>
  memref.dealloc %sums : memref<8x32xf32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %edges = arith.constant dense<[1.125, 1.1875, 3.0, 1000.0, -1.0e-9, 0x7F800000]> : vector<6xf32>
  func.call @narrow(%edges) : (vector<6xf32>) -> ()

  %weights = memref.get_global @weights : memref<6xf4E2M1FN>
  %bytes = memref.get_global @bytes : memref<4xf8E4M3FN>
  %all = vector.load %weights[%c0] : memref<6xf4E2M1FN>, vector<6xf4E2M1FN>
  %some = vector.load %weights[%c1] : memref<6xf4E2M1FN>, vector<4xf4E2M1FN>
  %four = vector.load %bytes[%c0] : memref<4xf8E4M3FN>, vector<4xf8E4M3FN>
  vector.print %all : vector<6xf4E2M1FN>
  vector.print %four : vector<4xf8E4M3FN>
  %mask = arith.constant dense<[false, true, false, true]> : vector<4xi1>
  func.call @kinds(%four, %some, %mask) : (vector<4xf8E4M3FN>, vector<4xf4E2M1FN>, vector<4xi1>) -> ()

  %x = arith.constant 1.5 : f8E5M2
  %by = arith.constant dense<[0.125, -1.0, 2.75, 7.0]> : vector<4xf6E2M3FN>
  %product, %square = func.call @scaled(%x, %by) : (f8E5M2, vector<4xf6E2M3FN>) -> (vector<4xf6E2M3FN>, f8E5M2)
  vector.print %product : vector<4xf6E2M3FN>
  vector.print %square : f8E5M2

  %packed = memref.get_global @packed : memref<vector<4xf6E3M2FN>>
  %wider = arith.extf %some : vector<4xf4E2M1FN> to vector<4xf6E3M2FN>
  memref.store %wider, %packed[] : memref<vector<4xf6E3M2FN>>
  %again = memref.load %packed[] : memref<vector<4xf6E3M2FN>>
  vector.print %again : vector<4xf6E3M2FN>

  %one = arith.constant 1.0 : f8E4M3FN
  %old = memref.atomic_rmw addf %one, %bytes[%c0] : (f8E4M3FN, memref<4xf8E4M3FN>) -> f8E4M3FN
  %new = memref.load %bytes[%c0] : memref<4xf8E4M3FN>
  %power = math.exp %new : f8E4M3FN
  vector.print %old : f8E4M3FN
  vector.print %power : f8E4M3FN
  func.call @product(%c40) : (index) -> ()
  return
}
