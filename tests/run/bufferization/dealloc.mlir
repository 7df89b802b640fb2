func.func @free_either(%a: memref<2xi32>, %b: memref<?xi32>, %owns_a: i1, %owns_b: i1) {
  bufferization.dealloc (%a, %b : memref<2xi32>, memref<?xi32>) if (%owns_a, %owns_b)
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %true = arith.constant true
  %false = arith.constant false
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<2xi32>
  %c = memref.alloc() : memref<2xi32>
  %part = memref.subview %a[1] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 1>>

  // Only %b is freed, and only once.
  %owns:2 = bufferization.dealloc (%a, %b, %b, %c : memref<4xi32>, memref<2xi32>, memref<2xi32>, memref<2xi32>)
    if (%true, %true, %true, %false) retain (%part, %c : memref<2xi32, strided<[1], offset: 1>>, memref<2xi32>)
  vector.print %owns#0 : i1
  vector.print %owns#1 : i1

  // A tensor's memref that the program frees is the program's own.
  %ones = arith.constant dense<1> : tensor<2xi32>
  %given = bufferization.to_buffer %ones : tensor<2xi32> to memref<2xi32>
  %any = memref.cast %given : memref<2xi32> to memref<*xi32>
  %clone = bufferization.clone %any : memref<*xi32> to memref<*xi32>
  %ranked = memref.cast %clone : memref<*xi32> to memref<2xi32>
  %one = memref.load %ranked[%c0] : memref<2xi32>
  vector.print %one : i32
  bufferization.dealloc (%a, %c, %given, %clone : memref<4xi32>, memref<2xi32>, memref<2xi32>, memref<*xi32>)
    if (%owns#0, %true, %true, %true)
  bufferization.dealloc

  // A block that is listed twice is freed if either condition holds.
  %twice = memref.alloc() : memref<2xi32>
  %again = memref.cast %twice : memref<2xi32> to memref<?xi32>
  func.call @free_either(%twice, %again, %false, %true) : (memref<2xi32>, memref<?xi32>, i1, i1) -> ()
  return
}
