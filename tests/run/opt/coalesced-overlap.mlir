// Two loops that become one still overlap a view of their buffer.
func.func @steps(%a: memref<8x8xi32>, %rows: index) {
  %cell = memref.subview %a[1, 1] [1, 1] [1, 1] : memref<8x8xi32> to memref<i32, strided<[], offset: 9>>
  affine.for %t = 0 to 5 {
    %x = memref.load %cell[] : memref<i32, strided<[], offset: 9>>
    affine.for %i = 0 to %rows {
      affine.for %j = 0 to 8 {
        %y = memref.load %a[%i, %j] : memref<8x8xi32>
        %z = arith.addi %y, %x : i32
        memref.store %z, %a[%i, %j] : memref<8x8xi32>
      }
    }
  }
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<8x8xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<8x8xi32>)
  func.call @steps(%a, %c3) : (memref<8x8xi32>, index) -> ()
  %x = affine.load %a[2, 2] : memref<8x8xi32>
  vector.print %x : i32
  memref.dealloc %a : memref<8x8xi32>
  return
}
