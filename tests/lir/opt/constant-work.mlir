// Work on constants alone is done at compile time, and the originals leave the object.
// check: @apply
// check-not: @weights
// check-not: @variances
// check-not: sqrt
// check-not: alloc

memref.global "private" constant @weights : memref<2x3xf32> = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]>
memref.global "private" constant @variances : memref<2xf32> = dense<[4.0, 9.0]>

func.func @apply(%x: memref<?x3xf32>, %y: memref<?x2xf32>) {
  %weights = memref.get_global @weights : memref<2x3xf32>
  %variances = memref.get_global @variances : memref<2xf32>
  %turned = memref.alloc() : memref<3x2xf32>
  %deviations = memref.alloc() : memref<2xf32>
  linalg.transpose ins(%weights : memref<2x3xf32>) outs(%turned : memref<3x2xf32>) permutation = [1, 0]
  linalg.sqrt ins(%variances : memref<2xf32>) outs(%deviations : memref<2xf32>)
  linalg.broadcast ins(%deviations : memref<2xf32>) outs(%y : memref<?x2xf32>) dimensions = [0]
  linalg.matmul ins(%x, %turned : memref<?x3xf32>, memref<3x2xf32>) outs(%y : memref<?x2xf32>)
  memref.dealloc %turned : memref<3x2xf32>
  memref.dealloc %deviations : memref<2xf32>
  return
}
