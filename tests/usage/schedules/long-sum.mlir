// The sum is too long for a cache, and is no multiple of a block. Its terms round differently in any other order.

!left = memref<5x40003xf32>
!right = memref<40003x19xf32>
!product = memref<5x19xf32>

func.func private @noise(%i: index, %j: index) -> f32 {
  %number = affine.apply affine_map<(i, j) -> ((i * 7919 + j * 104729) mod 1009 - 500)>(%i, %j)
  %integer = arith.index_cast %number : index to i32
  %float = arith.sitofp %integer : i32 to f32
  %scale = arith.constant 0.37 : f32
  %x = arith.mulf %float, %scale : f32
  return %x : f32
}

func.func @multiply(%a: !left, %b: !right, %c: !product) {
  linalg.matmul ins(%a, %b : !left, !right) outs(%c : !product)
  return
}

func.func @main() {
  %a = memref.alloc() : !left
  %b = memref.alloc() : !right
  %c = memref.alloc() : !product
  affine.for %k = 0 to 40003 {
    affine.for %i = 0 to 5 {
      %x = func.call @noise(%i, %k) : (index, index) -> f32
      affine.store %x, %a[%i, %k] : !left
    }
    affine.for %j = 0 to 19 {
      %x = func.call @noise(%k, %j) : (index, index) -> f32
      affine.store %x, %b[%k, %j] : !right
    }
  }
  %first = arith.constant 0.1 : f32
  linalg.fill ins(%first : f32) outs(%c : !product)
  call @multiply(%a, %b, %c) : (!left, !right, !product) -> ()
  affine.for %i = 0 to 5 {
    affine.for %j = 0 to 19 {
      %x = affine.load %c[%i, %j] : !product
      %bits = arith.bitcast %x : f32 to i32
      vector.print %bits : i32
    }
  }
  return
}
