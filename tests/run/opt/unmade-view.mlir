// A view that is made in a loop without trips need not lie in its buffer.
func.func @add(%a: memref<?xi32>, %at: index, %n: index) {
  affine.for %i = 0 to %n {
    %cell = memref.subview %a[%at] [1] [1] : memref<?xi32> to memref<i32, strided<[], offset: ?>>
    %x = memref.load %cell[] : memref<i32, strided<[], offset: ?>>
    %y = arith.muli %x, %x : i32
    memref.store %y, %cell[] : memref<i32, strided<[], offset: ?>>
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %far = arith.constant 1000000000000000 : index
  %a = memref.alloc(%c0) : memref<?xi32>
  func.call @add(%a, %far, %c0) : (memref<?xi32>, index, index) -> ()
  vector.print %c0 : index
  return
}
