// The same elements, or the same bits, in other shapes.
func.func @shapes(%cube: vector<2x3x2xi32>, %column: vector<2x1xf32>, %x: f32) {
  %rotated = vector.transpose %cube, [1, 2, 0] : vector<2x3x2xi32> to vector<3x2x2xi32>
  vector.print %rotated : vector<3x2x2xi32>
  %wide = vector.shape_cast %rotated : vector<3x2x2xi32> to vector<4x3xi32>
  vector.print %wide : vector<4x3xi32>
  %stretched = vector.broadcast %column : vector<2x1xf32> to vector<2x2x3xf32>
  vector.print %stretched : vector<2x2x3xf32>
  %point = vector.broadcast %x : f32 to vector<f32>
  %same = vector.transpose %point, [] : vector<f32> to vector<f32>
  %five = vector.broadcast %same : vector<f32> to vector<5xf32>
  vector.print %five : vector<5xf32>
  %boxed = vector.shape_cast %point : vector<f32> to vector<1x1xf32>
  vector.print %boxed : vector<1x1xf32>
  return
}

// Each cast is undone, or keeps its width, so that the byte order does not show.
func.func @bits(%floats: vector<2x2xf32>, %flags: vector<8xi1>) {
  %ints = vector.bitcast %floats : vector<2x2xf32> to vector<2x2xi32>
  vector.print %ints : vector<2x2xi32>
  %bytes = vector.bitcast %floats : vector<2x2xf32> to vector<2x8xi8>
  %inverted = arith.constant dense<-1> : vector<2x8xi8>
  %flipped = arith.xori %bytes, %inverted : vector<2x8xi8>
  %back = vector.bitcast %flipped : vector<2x8xi8> to vector<2x2xi32>
  vector.print %back : vector<2x2xi32>
  %byte = vector.bitcast %flags : vector<8xi1> to vector<1xi8>
  vector.print %byte : vector<1xi8>
  %nibbles = vector.bitcast %byte : vector<1xi8> to vector<2xi4>
  %again = vector.bitcast %nibbles : vector<2xi4> to vector<8xi1>
  vector.print %again : vector<8xi1>
  return
}

func.func @main() {
  %cube = arith.constant dense<[[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]> : vector<2x3x2xi32>
  %column = arith.constant dense<[[1.5], [-2.0]]> : vector<2x1xf32>
  %x = arith.constant 0.25 : f32
  call @shapes(%cube, %column, %x) : (vector<2x3x2xi32>, vector<2x1xf32>, f32) -> ()
  %floats = arith.constant dense<[[1.0, -2.0], [0.5, 3.25]]> : vector<2x2xf32>
  %flags = arith.constant dense<[true, false, true, false, false, true, false, true]> : vector<8xi1>
  call @bits(%floats, %flags) : (vector<2x2xf32>, vector<8xi1>) -> ()

  %cells = memref.alloc() {alignment = 16} : memref<2x2xf32>
  %whole = vector.type_cast %cells : memref<2x2xf32> to memref<vector<2x2xf32>>
  memref.store %floats, %whole[] : memref<vector<2x2xf32>>
  %c1 = arith.constant 1 : index
  %last = memref.load %cells[%c1, %c1] : memref<2x2xf32>
  vector.print %last : f32
  memref.dealloc %cells : memref<2x2xf32>
  return
}
