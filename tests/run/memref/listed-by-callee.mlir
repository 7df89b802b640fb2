// A function that is not the entry may keep unranked memrefs in a list of its own, which its callees fill.

func.func private @fill(%cell: memref<1xmemref<*xf32>, strided<[1], offset: ?>>, %any: memref<*xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%cell : memref<1xmemref<*xf32>, strided<[1], offset: ?>>) {
  ^bb0(%unused: memref<*xf32>):
    linalg.yield %any : memref<*xf32>
  }
  return
}

func.func private @print_sizes(%cells: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %list = memref.alloca() : memref<3xmemref<*xf32>>
  affine.for %i = 0 to 3 {
    %part = memref.subview %cells[0] [%i] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
    %any = memref.cast %part : memref<?xf32, strided<[1]>> to memref<*xf32>
    %cell = memref.subview %list[%i] [1] [1] : memref<3xmemref<*xf32>> to memref<1xmemref<*xf32>, strided<[1], offset: ?>>
    func.call @fill(%cell, %any) : (memref<1xmemref<*xf32>, strided<[1], offset: ?>>, memref<*xf32>) -> ()
  }
  affine.for %i = 0 to 3 {
    %any = affine.load %list[%i] : memref<3xmemref<*xf32>>
    %size = memref.dim %any, %c0 : memref<*xf32>
    vector.print %size : index
  }
  return
}

func.func @main() {
  %cells = memref.alloca() : memref<8xf32>
  call @print_sizes(%cells) : (memref<8xf32>) -> ()
  return
}
