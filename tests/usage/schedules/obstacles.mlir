// Each line that ends in a comment is named by a remark with that text.

func.func private @observe(f32)

func.func @calls(%a: memref<4096xf32>) {
  affine.for %i = 0 to 4096 {
    %x = affine.load %a[%i] : memref<4096xf32>
    func.call @observe(%x) : (f32) -> () // not a nest: it calls `@observe` in line
  }
  return
}

func.func @branches(%a: memref<4096xf32>, %b: memref<4096xf32>, %least: f32) {
  affine.for %i = 0 to 4096 {
    %x = affine.load %a[%i] : memref<4096xf32>
    %is_large = arith.cmpf ogt, %x, %least : f32
    scf.if %is_large { // not a nest: it branches in line
      affine.for %j = 0 to 4096 {
        affine.store %x, %b[%j] : memref<4096xf32>
      }
    }
  }
  return
}

func.func @depends(%a: memref<4096xf32>) {
  affine.for %i = 1 to 4096 {
    %x = affine.load %a[%i - 1] : memref<4096xf32> // not vectorised: the load in line
    %y = arith.mulf %x, %x : f32
    affine.store %y, %a[%i] : memref<4096xf32> // may meet the cell of an earlier iteration's store in line
  }
  return
}

func.func @scatters(%a: memref<4096x64xf64>, %b: memref<4096x64xf64>) {
  affine.for %i = 0 to 4096 {
    %x = affine.load %a[%i, 3] : memref<4096x64xf64> // not vectorised: the access in line
    affine.store %x, %b[%i, 5] : memref<4096x64xf64>
  }
  return
}
