// A loop without trips does not divide, wherever its inner bounds, views and subscripts are moved.
func.func @bounds(%a: memref<?x?xi32>, %cells: index, %rows: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %rows step %c1 {
    %columns = arith.divsi %cells, %rows : index
    scf.for %j = %c0 to %columns step %c1 {
      %x = memref.load %a[%c0, %j] : memref<?x?xi32>
      %y = arith.addi %x, %x : i32
      memref.store %y, %a[%c0, %j] : memref<?x?xi32>
    }
  }
  return
}

func.func @view(%a: memref<?xi32>, %b: memref<?xi32>, %cells: index, %rows: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %rows step %c1 {
    %start = arith.divsi %cells, %rows : index
    %part = memref.subview %a[%start] [%rows] [1] : memref<?xi32> to memref<?xi32, strided<[1], offset: ?>>
    %x = memref.load %part[%i] : memref<?xi32, strided<[1], offset: ?>>
    %y = arith.addi %x, %x : i32
    memref.store %y, %b[%i] : memref<?xi32>
  }
  return
}

func.func @copy(%a: memref<?xi32>, %b: memref<?xi32>, %cells: index, %n: index) {
  affine.for %i = 0 to %n {
    %start = arith.divsi %cells, %n : index
    %at = arith.addi %start, %i : index
    %x = memref.load %a[%at] : memref<?xi32>
    memref.store %x, %b[%i] : memref<?xi32>
  }
  return
}

func.func @pivot(%a: memref<?xi32>, %b: memref<?xi32>, %cells: index, %n: index) {
  affine.for %i = 0 to %n {
    %at = arith.divsi %cells, %n : index
    %x = memref.load %a[%at] : memref<?xi32>
    %y = memref.load %a[%i] : memref<?xi32>
    %z = arith.addi %x, %y : i32
    memref.store %z, %a[%i] : memref<?xi32>
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %a = memref.alloc(%c0, %c0) : memref<?x?xi32>
  %b = memref.alloc(%c0) : memref<?xi32>
  func.call @bounds(%a, %c0, %c0) : (memref<?x?xi32>, index, index) -> ()
  func.call @view(%b, %b, %c0, %c0) : (memref<?xi32>, memref<?xi32>, index, index) -> ()
  func.call @copy(%b, %b, %c0, %c0) : (memref<?xi32>, memref<?xi32>, index, index) -> ()
  func.call @pivot(%b, %b, %c0, %c0) : (memref<?xi32>, memref<?xi32>, index, index) -> ()
  vector.print %c0 : index
  memref.dealloc %a : memref<?x?xi32>
  memref.dealloc %b : memref<?xi32>
  return
}
