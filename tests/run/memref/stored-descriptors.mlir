// The descriptors in a list outlast the functions that only move them about.
!any = memref<*xf32>
!list = memref<2x!any>

func.func @exchange(%list: !list) {
  %first = affine.load %list[0] : !list
  %second = affine.load %list[1] : !list
  affine.store %second, %list[0] : !list
  affine.store %first, %list[1] : !list
  return
}

func.func @put(%list: !list, %at: index, %entry: !any) {
  memref.store %entry, %list[%at] : !list
  return
}

func.func @show_sizes(%list: !list) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 2 {
    %entry = affine.load %list[%i] : !list
    %size = memref.dim %entry, %c0 : !any
    vector.print %size : index
  }
  return
}

func.func @main() {
  %c5 = arith.constant 5 : index
  %cells = memref.alloca() : memref<8xf32>
  %list = memref.alloca() : !list
  affine.for %i = 0 to 2 {
    %size = arith.addi %i, %c5 : index
    %part = memref.subview %cells[0] [%size] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
    %entry = memref.cast %part : memref<?xf32, strided<[1]>> to !any
    func.call @put(%list, %i, %entry) : (!list, index, !any) -> ()
  }
  call @show_sizes(%list) : (!list) -> ()
  call @exchange(%list) : (!list) -> ()
  call @show_sizes(%list) : (!list) -> ()
  return
}
