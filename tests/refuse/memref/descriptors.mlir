func.func @f(%m: memref<4xf32>, %out: memref<memref<*xf32>>) {
  %any = memref.cast %m : memref<4xf32> to memref<*xf32>
  memref.store %any, %out[] : memref<memref<*xf32>> // error: unsupported: storing an unranked memref for use after
  return
}

// -----

func.func @f(%m: memref<4xf32>) -> memref<2xmemref<*xf32>> {
  %list = memref.alloc() : memref<2xmemref<*xf32>>
  %any = memref.cast %m : memref<4xf32> to memref<*xf32>
  affine.for %i = 0 to 2 {
    affine.store %any, %list[%i] : memref<2xmemref<*xf32>> // error: its descriptor is gone
  }
  return %list : memref<2xmemref<*xf32>>
}

// -----

ml_program.global private mutable @kept : memref<*xf32>

func.func @f(%m: memref<4xf32>) {
  %any = memref.cast %m : memref<4xf32> to memref<*xf32>
  ml_program.global_store @kept = %any : memref<*xf32> // error: its descriptor is gone
  return
}
