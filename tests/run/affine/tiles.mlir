// upstream: cannot, because it lowers no load or store of a vector with two dimensions
memref.global "private" @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

func.func @main() {
  %grid = memref.get_global @grid : memref<3x4xi32>
  %tile = affine.vector_load %grid[1, 2] : memref<3x4xi32>, vector<2x2xi32>
  affine.vector_store %tile, %grid[0, 1] : memref<3x4xi32>, vector<2x2xi32>
  %all = affine.vector_load %grid[0, 0] : memref<3x4xi32>, vector<3x4xi32>
  vector.print %all : vector<3x4xi32>
  return
}
