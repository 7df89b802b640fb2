func.func @f(%flags: memref<8xi1>) -> memref<vector<8xi1>> {
  %0 = vector.type_cast %flags : memref<8xi1> to memref<vector<8xi1>>
  return %0 : memref<vector<8xi1>> // error: unsupported: this use of `memref<8xi1>` as `memref<vector<8xi1>>`
}

// -----

func.func @f(%rows: memref<2xvector<3xf32>>) {
  %0 = vector.type_cast %rows : memref<2xvector<3xf32>> to memref<2x3xf32> // error: whose elements lie differently
  return
}
