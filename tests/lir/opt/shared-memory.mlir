// Three temporaries of 16 KiB, of which two live at a time, take one allocation of 32 KiB.
// check: alloc 32768
// check-not: alloc 16384

func.func @turns(%a: memref<64x64xf32>, %out: memref<64x64xf32>) {
  %once = memref.alloc() : memref<64x64xf32>
  %twice = memref.alloc() : memref<64x64xf32>
  %thrice = memref.alloc() : memref<64x64xf32>
  linalg.transpose ins(%a : memref<64x64xf32>) outs(%once : memref<64x64xf32>) permutation = [1, 0]
  linalg.transpose ins(%once : memref<64x64xf32>) outs(%twice : memref<64x64xf32>) permutation = [1, 0]
  linalg.transpose ins(%twice : memref<64x64xf32>) outs(%thrice : memref<64x64xf32>) permutation = [1, 0]
  linalg.transpose ins(%thrice : memref<64x64xf32>) outs(%out : memref<64x64xf32>) permutation = [1, 0]
  memref.dealloc %once : memref<64x64xf32>
  memref.dealloc %twice : memref<64x64xf32>
  memref.dealloc %thrice : memref<64x64xf32>
  return
}
