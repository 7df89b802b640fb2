func.func @f(%m: memref<4xf32>, %out: memref<memref<*xf32>>) {
  %any = memref.cast %m : memref<4xf32> to memref<*xf32>
  memref.store %any, %out[] : memref<memref<*xf32>> // error: unsupported: storing an unranked memref where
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

// -----

// Reading it back in time does not show that nobody reads it later.
func.func @f(%m: memref<4xf32>, %out: memref<memref<*xf32>>) -> index {
  %any = memref.cast %m : memref<4xf32> to memref<*xf32>
  memref.store %any, %out[] : memref<memref<*xf32>> // error: its descriptor is gone
  %again = memref.load %out[] : memref<memref<*xf32>>
  %rank = memref.rank %again : memref<*xf32>
  return %rank : index
}

// -----

func.func @f(%m: memref<4xf32>, %out: memref<memref<*xf32>>) {
  %any = memref.cast %m : memref<4xf32> to memref<*xf32>
  call @keep(%any, %out) : (memref<*xf32>, memref<memref<*xf32>>) -> () // error: its descriptor is gone
  return
}

func.func private @keep(%any: memref<*xf32>, %out: memref<memref<*xf32>>) {
  %cell = memref.alloca() : memref<memref<*xf32>>
  memref.store %any, %cell[] : memref<memref<*xf32>>
  memref.copy %cell, %out : memref<memref<*xf32>> to memref<memref<*xf32>>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %lists: memref<memref<2xmemref<*xf32>>>) {
  %list = memref.load %lists[] : memref<memref<2xmemref<*xf32>>>
  %any = memref.cast %m : memref<4xf32> to memref<*xf32>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} // error: its descriptor is gone
      outs(%list : memref<2xmemref<*xf32>>) {
  ^bb0(%unused: memref<*xf32>):
    linalg.yield %any : memref<*xf32>
  }
  return
}

// -----

func.func @f(%m: memref<4xf32>, %out: memref<memref<memref<*xf32>>>) {
  %cell = memref.alloc() : memref<memref<*xf32>>
  %any = memref.cast %m : memref<4xf32> to memref<*xf32>
  memref.store %any, %cell[] : memref<memref<*xf32>> // error: its descriptor is gone
  memref.store %cell, %out[] : memref<memref<memref<*xf32>>>
  return
}

// -----

// This `main` has a caller of its own.
ml_program.global private mutable @kept : memref<*xf32>

func.func @main(%m: memref<4xf32>) {
  %any = memref.cast %m : memref<4xf32> to memref<*xf32>
  ml_program.global_store @kept = %any : memref<*xf32> // error: its descriptor is gone
  return
}

func.func @f(%m: memref<4xf32>) {
  call @main(%m) : (memref<4xf32>) -> ()
  return
}
