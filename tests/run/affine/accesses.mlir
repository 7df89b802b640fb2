func.func private @accesses(%grid: memref<?x6xi32>, %n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 6 {
      %number = affine.apply affine_map<(i, j) -> (10 * i + j)>(%i, %j)
      %value = arith.index_cast %number : index to i32
      affine.prefetch %grid[%i + 1, %j], write, locality<3>, data : memref<?x6xi32>
      affine.store %value, %grid[symbol(%n) - 1 - %i, (%j + 2) mod 6] : memref<?x6xi32>
    }
  }
  %corner = affine.load %grid[symbol(%n) - 1, 5] : memref<?x6xi32>
  vector.print %corner : i32
  %row = affine.vector_load %grid[1, 1] : memref<?x6xi32>, vector<5xi32>
  affine.vector_store %row, %grid[0, 0] : memref<?x6xi32>, vector<5xi32>
  %first = affine.vector_load %grid[0, 0] : memref<?x6xi32>, vector<6xi32>
  vector.print %first : vector<6xi32>

  %cell = memref.alloca() : memref<i32>
  affine.store %corner, %cell[] : memref<i32>
  %kept = affine.load %cell[] : memref<i32>
  vector.print %kept : i32
  return
}

func.func @main() {
  %n = arith.constant 3 : index
  %grid = memref.alloc(%n) : memref<?x6xi32>
  call @accesses(%grid, %n) : (memref<?x6xi32>, index) -> ()
  memref.dealloc %grid : memref<?x6xi32>
  return
}
