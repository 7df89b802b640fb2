// Nests that each need a transform of their own. The remarks show that it is made.

#cell = affine_map<(i, j) -> (i, j)>

// Scaling and a product in the order i, k, j. The second call overlaps, so the plain loops run.
// remark: interchanged loops
// remark: tested its buffers
func.func @product(%c: memref<?x?xf32>, %a: memref<?x?xf32>, %b: memref<?x?xf32>) {
  affine.for %i = 0 to 29 {
    affine.for %j = 0 to 29 {
      %old = affine.load %c[%i, %j] : memref<?x?xf32>
      %twice = arith.addf %old, %old : f32
      affine.store %twice, %c[%i, %j] : memref<?x?xf32>
    }
    affine.for %k = 0 to 29 {
      %x = affine.load %a[%i, %k] : memref<?x?xf32>
      affine.for %j = 0 to 29 {
        %y = affine.load %b[%k, %j] : memref<?x?xf32>
        %sum = affine.load %c[%i, %j] : memref<?x?xf32>
        %term = arith.divf %x, %y : f32
        %next = arith.addf %sum, %term : f32
        affine.store %next, %c[%i, %j] : memref<?x?xf32>
      }
    }
  }
  return
}

// The lower triangle of a matrix times its transpose.
// remark: vectorised with
// remark: packed panels
func.func @triangle(%c: memref<?x?xf32>, %a: memref<?x?xf32>) {
  affine.for %i = 0 to 29 {
    affine.for %j = 0 to affine_map<(i) -> (i + 1)>(%i) {
      affine.for %k = 0 to 29 {
        %x = affine.load %a[%i, %k] : memref<?x?xf32>
        %y = affine.load %a[%j, %k] : memref<?x?xf32>
        %sum = affine.load %c[%i, %j] : memref<?x?xf32>
        %term = arith.mulf %x, %y : f32
        %next = arith.addf %sum, %term : f32
        affine.store %next, %c[%i, %j] : memref<?x?xf32>
      }
    }
  }
  return
}

// Each cell needs its new left and upper neighbours.
// remark: for a wavefront
func.func @relax(%a: memref<?x?xf32>) {
  %third = arith.constant 0.3 : f32
  affine.for %i = 1 to 29 {
    affine.for %j = 1 to 28 {
      %left = affine.load %a[%i, %j - 1] : memref<?x?xf32>
      %above = affine.load %a[%i - 1, %j + 1] : memref<?x?xf32>
      %right = affine.load %a[%i, %j + 1] : memref<?x?xf32>
      %two = arith.addf %left, %above : f32
      %three = arith.addf %two, %right : f32
      %mean = arith.mulf %three, %third : f32
      affine.store %mean, %a[%i, %j] : memref<?x?xf32>
    }
  }
  return
}

// Every cell of a row reads the one in column k, which is itself rewritten.
// remark: split a loop at the one iteration
func.func @eliminate(%a: memref<?x?xf32>) {
  affine.for %k = 3 to 6 {
    affine.for %i = 0 to 29 {
      affine.for %j = 0 to 29 {
        %old = affine.load %a[%i, %j] : memref<?x?xf32>
        %pivot = affine.load %a[%i, %k] : memref<?x?xf32>
        %new = arith.addf %old, %pivot : f32
        affine.store %new, %a[%i, %j] : memref<?x?xf32>
      }
    }
  }
  return
}

// A running sum along one row.
// remark: passed a stored value on
func.func @running_sum(%a: memref<?x?xf32>) {
  affine.for %j = 1 to 29 {
    %before = affine.load %a[2, %j - 1] : memref<?x?xf32>
    %own = affine.load %a[2, %j] : memref<?x?xf32>
    %sum = arith.addf %before, %own : f32
    affine.store %sum, %a[2, %j] : memref<?x?xf32>
  }
  return
}

func.func private @scramble(%m: memref<?x?xf32>) {
  linalg.generic {indexing_maps = [#cell], iterator_types = ["parallel", "parallel"]} outs(%m : memref<?x?xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %mixed = affine.apply affine_map<(i, j) -> ((i * 7 + j * 3) mod 11 + 1)>(%i, %j)
    %small = arith.index_cast %mixed : index to i64
    %value = arith.sitofp %small : i64 to f32
    linalg.yield %value : f32
  }
  return
}

func.func private @print_digest(%m: memref<?x?xf32>) {
  %digest = memref.alloca() : memref<i64>
  %seed = arith.constant 31 : i64
  memref.store %seed, %digest[] : memref<i64>
  linalg.generic {indexing_maps = [#cell, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%m : memref<?x?xf32>) outs(%digest : memref<i64>) {
  ^bb0(%value: f32, %so_far: i64):
    %bits = arith.bitcast %value : f32 to i32
    %wide = arith.extui %bits : i32 to i64
    %shifted = arith.muli %so_far, %seed : i64
    %next = arith.addi %shifted, %wide : i64
    linalg.yield %next : i64
  }
  %result = memref.load %digest[] : memref<i64>
  vector.print %result : i64
  return
}

func.func @main() {
  %n = arith.constant 29 : index
  %wide = arith.constant 70 : index
  %x = memref.alloc(%n, %wide) : memref<?x?xf32>
  %y = memref.alloc(%n, %wide) : memref<?x?xf32>
  %z = memref.alloc(%n, %wide) : memref<?x?xf32>
  call @scramble(%y) : (memref<?x?xf32>) -> ()
  call @scramble(%z) : (memref<?x?xf32>) -> ()
  call @scramble(%x) : (memref<?x?xf32>) -> ()
  call @product(%x, %y, %z) : (memref<?x?xf32>, memref<?x?xf32>, memref<?x?xf32>) -> ()
  call @print_digest(%x) : (memref<?x?xf32>) -> ()
  call @scramble(%x) : (memref<?x?xf32>) -> ()
  call @product(%x, %x, %z) : (memref<?x?xf32>, memref<?x?xf32>, memref<?x?xf32>) -> ()
  call @print_digest(%x) : (memref<?x?xf32>) -> ()
  call @scramble(%x) : (memref<?x?xf32>) -> ()
  call @triangle(%x, %y) : (memref<?x?xf32>, memref<?x?xf32>) -> ()
  call @print_digest(%x) : (memref<?x?xf32>) -> ()
  call @scramble(%x) : (memref<?x?xf32>) -> ()
  call @relax(%x) : (memref<?x?xf32>) -> ()
  call @print_digest(%x) : (memref<?x?xf32>) -> ()
  call @scramble(%x) : (memref<?x?xf32>) -> ()
  call @eliminate(%x) : (memref<?x?xf32>) -> ()
  call @print_digest(%x) : (memref<?x?xf32>) -> ()
  call @scramble(%x) : (memref<?x?xf32>) -> ()
  call @running_sum(%x) : (memref<?x?xf32>) -> ()
  call @print_digest(%x) : (memref<?x?xf32>) -> ()
  memref.dealloc %x : memref<?x?xf32>
  memref.dealloc %y : memref<?x?xf32>
  memref.dealloc %z : memref<?x?xf32>
  return
}
