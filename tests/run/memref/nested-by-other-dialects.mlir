// Whichever op stores an unranked memref, it keeps a descriptor of its own. So has poison.
// upstream: cannot, because it does not lower an `ml_program.global` of a memref
ml_program.global private mutable @kept : memref<*xf32>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %cells = memref.alloca() : memref<8xf32>
  %by_affine = memref.alloca() : memref<3xmemref<*xf32>>
  %by_linalg = memref.alloca() : memref<3xmemref<*xf32>>
  affine.for %i = 0 to 3 {
    %part = memref.subview %cells[0] [%i] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
    %any = memref.cast %part : memref<?xf32, strided<[1]>> to memref<*xf32>
    affine.store %any, %by_affine[%i] : memref<3xmemref<*xf32>>
    affine.if affine_set<(i) : (i - 1 == 0)>(%i) {
      ml_program.global_store @kept = %any : memref<*xf32>
    }
  }
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%by_linalg : memref<3xmemref<*xf32>>) {
  ^bb0(%unused: memref<*xf32>):
    %i = linalg.index 0 : index
    %part = memref.subview %cells[0] [%i] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
    %any = memref.cast %part : memref<?xf32, strided<[1]>> to memref<*xf32>
    linalg.yield %any : memref<*xf32>
  }
  %poison = ub.poison : memref<*xf32>
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%earlier = %poison) -> memref<*xf32> {
    %first = memref.load %by_affine[%i] : memref<3xmemref<*xf32>>
    %second = memref.load %by_linalg[%i] : memref<3xmemref<*xf32>>
    func.call @print_size(%first) : (memref<*xf32>) -> ()
    func.call @print_size(%second) : (memref<*xf32>) -> ()
    scf.yield %second : memref<*xf32>
  }
  call @print_size(%last) : (memref<*xf32>) -> ()
  %kept = ml_program.global_load @kept : memref<*xf32>
  call @print_size(%kept) : (memref<*xf32>) -> ()
  return
}

func.func @print_size(%any: memref<*xf32>) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %any, %c0 : memref<*xf32>
  vector.print %size : index
  return
}
