// Vectors so large that their ops become loops. Each result is printed as a weighted sum.
#product = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @digest(%v: vector<16x17xi32>) {
  %flat = vector.shape_cast %v : vector<16x17xi32> to vector<272xi32>
  %steps = vector.step : vector<272xindex>
  %weights = arith.index_cast %steps : vector<272xindex> to vector<272xi32>
  %weighted = arith.muli %flat, %weights : vector<272xi32>
  %sum = vector.reduction <add>, %weighted : vector<272xi32> into i32
  vector.print %sum : i32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %pad = arith.constant -1 : i32
  %cells = memref.alloc() : memref<40x40xi32>
  affine.for %i = 0 to 40 {
    affine.for %j = 0 to 40 {
      %number = affine.apply affine_map<(i, j) -> ((i * 7 + j * 3) mod 11)>(%i, %j)
      %value = arith.index_cast %number : index to i32
      affine.store %value, %cells[%i, %j] : memref<40x40xi32>
    }
  }
  %a = vector.transfer_read %cells[%c0, %c0], %pad : memref<40x40xi32>, vector<16x16xi32>
  %b = vector.transfer_read %cells[%c3, %c0], %pad : memref<40x40xi32>, vector<17x16xi32>
  %sparse = memref.subview %cells[0, 1] [15, 17] [2, 2] : memref<40x40xi32> to memref<15x17xi32, strided<[80, 2], offset: 1>>
  %c = vector.transfer_read %sparse[%c0, %c0], %pad : memref<15x17xi32, strided<[80, 2], offset: 1>>, vector<16x17xi32>
  %product = vector.contract #product %a, %b, %c : vector<16x16xi32>, vector<17x16xi32> into vector<16x17xi32>
  call @digest(%product) : (vector<16x17xi32>) -> ()

  %five = arith.constant dense<5> : vector<16x17xi32>
  %small = arith.cmpi ult, %c, %five : vector<16x17xi32>
  %gathered = vector.gather %cells[%c0, %c0][%product], %small, %five
    : memref<40x40xi32>, vector<16x17xi32>, vector<16x17xi1>, vector<16x17xi32> into vector<16x17xi32>
  call @digest(%gathered) : (vector<16x17xi32>) -> ()

  %ints = vector.load %cells[%c0, %c0] : memref<40x40xi32>, vector<1100xi32>
  %floats = arith.sitofp %ints : vector<1100xi32> to vector<1100xf32>
  %start = arith.constant 16777216.0 : f32
  %sum = vector.reduction <add>, %floats, %start : vector<1100xf32> into f32
  %rest = arith.subf %sum, %start : f32
  vector.print %rest : f32
  memref.dealloc %cells : memref<40x40xi32>
  return
}
