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

func.func @cast(%a: memref<?xi32>, %n: index) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = affine.for %i = 0 to %n iter_args(%sum = %zero) -> i32 {
    %large = memref.cast %a : memref<?xi32> to memref<1000000000000xi32>
    %x = affine.load %large[999999999999] : memref<1000000000000xi32>
    %next = arith.subi %x, %sum : i32
    affine.yield %next : i32
  }
  return %sum : i32
}

func.func private @last(%large: memref<1000000000000xi32>) -> i32 {
  %x = affine.load %large[999999999999] : memref<1000000000000xi32>
  return %x : i32
}

func.func @inlined(%a: memref<?xi32>, %n: index) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = affine.for %i = 0 to %n iter_args(%sum = %zero) -> i32 {
    %large = memref.cast %a : memref<?xi32> to memref<1000000000000xi32>
    %x = func.call @last(%large) : (memref<1000000000000xi32>) -> i32
    %next = arith.subi %x, %sum : i32
    affine.yield %next : i32
  }
  return %sum : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %far = arith.constant 1000000000000000 : index
  %a = memref.alloc(%c0) : memref<?xi32>
  func.call @add(%a, %far, %c0) : (memref<?xi32>, index, index) -> ()
  %cast = func.call @cast(%a, %c0) : (memref<?xi32>, index) -> i32
  vector.print %cast : i32
  %inlined = func.call @inlined(%a, %c0) : (memref<?xi32>, index) -> i32
  vector.print %inlined : i32
  memref.dealloc %a : memref<?xi32>
  return
}
