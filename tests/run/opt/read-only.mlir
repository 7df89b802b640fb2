// A loop without trips stores nothing, not even the old value.
memref.global "private" constant @table : memref<4xi32> = dense<[1, 2, 3, 4]>

func.func @square(%a: memref<4xi32>, %n: index) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[0] : memref<4xi32>
    %y = arith.muli %x, %x : i32
    affine.store %y, %a[0] : memref<4xi32>
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %a = memref.get_global @table : memref<4xi32>
  func.call @square(%a, %c0) : (memref<4xi32>, index) -> ()
  vector.print %c0 : index
  return
}
