// Transfers inside their memref, across its edges and past them, with maps and masks.
memref.global "private" @grid : memref<3x4xf32> = dense<[[1., 2., 3., 4.], [5., 6., 7., 8.], [9., 10., 11., 12.]]>

#turned = affine_map<(i, j) -> (j, i)>

func.func @read(%cells: memref<?x?xf32>, %i: index, %j: index, %mask: vector<2x3xi1>) {
  %pad = arith.constant -1.0 : f32
  %c0 = arith.constant 0 : index
  %box = vector.transfer_read %cells[%i, %j], %pad : memref<?x?xf32>, vector<2x3xf32>
  vector.print %box : vector<2x3xf32>
  %turned = vector.transfer_read %cells[%i, %j], %pad, %mask {permutation_map = #turned} : memref<?x?xf32>, vector<3x2xf32>
  vector.print %turned : vector<3x2xf32>
  %column = vector.transfer_read %cells[%i, %c0], %pad {permutation_map = affine_map<(i, j) -> (i, 0)>} : memref<?x?xf32>, vector<3x2xf32>
  vector.print %column : vector<3x2xf32>
  %first = vector.create_mask %j : vector<4xi1>
  %start = vector.mask %first {
    vector.transfer_read %cells[%c0, %c0], %pad {in_bounds = [true]} : memref<?x?xf32>, vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  vector.print %start : vector<4xf32>
  return
}

func.func @write(%cells: memref<?x?xf32>, %i: index, %j: index, %mask: vector<2x3xi1>) {
  %values = arith.constant dense<[[20., 21.], [22., 23.], [24., 25.]]> : vector<3x2xf32>
  vector.transfer_write %values, %cells[%i, %j], %mask {permutation_map = #turned} : vector<3x2xf32>, memref<?x?xf32>
  %c0 = arith.constant 0 : index
  %column = arith.constant dense<[30., 31.]> : vector<2xf32>
  vector.transfer_write %column, %cells[%i, %c0] {permutation_map = affine_map<(i, j) -> (i)>} : vector<2xf32>, memref<?x?xf32>
  %pad = arith.constant 0.0 : f32
  %all = vector.transfer_read %cells[%c0, %c0], %pad {in_bounds = [true, true]} : memref<?x?xf32>, vector<3x4xf32>
  vector.print %all : vector<3x4xf32>
  return
}

func.func @strided(%cells: memref<?xf32, strided<[?], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %some = vector.transfer_read %cells[%c0], %pad {in_bounds = [true]} : memref<?xf32, strided<[?], offset: ?>>, vector<3xf32>
  vector.print %some : vector<3xf32>
  return
}

func.func @main() {
  %grid = memref.get_global @grid : memref<3x4xf32>
  %cells = memref.cast %grid : memref<3x4xf32> to memref<?x?xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %all = arith.constant dense<true> : vector<2x3xi1>
  %some = arith.constant dense<[[true, false, true], [false, true, true]]> : vector<2x3xi1>
  call @read(%cells, %c1, %c1, %all) : (memref<?x?xf32>, index, index, vector<2x3xi1>) -> ()
  call @read(%cells, %c0, %c2, %some) : (memref<?x?xf32>, index, index, vector<2x3xi1>) -> ()
  call @read(%cells, %c5, %c5, %all) : (memref<?x?xf32>, index, index, vector<2x3xi1>) -> ()

  %pad = arith.constant 0.5 : f32
  %edge = vector.transfer_read %grid[%c2, %c2], %pad : memref<3x4xf32>, vector<2x3xf32>
  vector.print %edge : vector<2x3xf32>
  %point = vector.transfer_read %grid[%c1, %c2], %pad : memref<3x4xf32>, vector<f32>
  %cell = memref.alloca() : memref<f32>
  vector.transfer_write %point, %cell[] : vector<f32>, memref<f32>
  %spread = vector.transfer_read %cell[], %pad {permutation_map = affine_map<() -> (0)>} : memref<f32>, vector<2xf32>
  vector.print %spread : vector<2xf32>

  affine.for %step = 1 to 5 step 3 {
    %line = memref.reinterpret_cast %grid to offset: [%c1], sizes: [%c3], strides: [%step]
      : memref<3x4xf32> to memref<?xf32, strided<[?], offset: ?>>
    func.call @strided(%line) : (memref<?xf32, strided<[?], offset: ?>>) -> ()
  }
  call @write(%cells, %c0, %c1, %all) : (memref<?x?xf32>, index, index, vector<2x3xi1>) -> ()
  call @write(%cells, %c2, %c2, %some) : (memref<?x?xf32>, index, index, vector<2x3xi1>) -> ()
  return
}
