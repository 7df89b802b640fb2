// A descriptor outlives the call and the iteration that made it.
func.func @erased(%size: index) -> memref<*xi7> {
  %c0 = arith.constant 0 : index
  %mark = arith.index_cast %size : index to i7
  %list = memref.alloc(%size) : memref<?xi7>
  memref.store %mark, %list[%c0] : memref<?xi7>
  %any = memref.cast %list : memref<?xi7> to memref<*xi7>
  return %any : memref<*xi7>
}

func.func @show(%any: memref<*xi7>) {
  %c0 = arith.constant 0 : index
  %list = memref.cast %any : memref<*xi7> to memref<?xi7>
  %size = memref.dim %list, %c0 : memref<?xi7>
  %copy = memref.alloca(%size) : memref<?xi7>
  memref.copy %list, %copy : memref<?xi7> to memref<?xi7>
  %mark = memref.load %copy[%c0] : memref<?xi7>
  vector.print %size : index
  vector.print %mark : i7
  memref.dealloc %any : memref<*xi7>
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %first = call @erased(%c1) : (index) -> memref<*xi7>
  %second = call @erased(%c2) : (index) -> memref<*xi7>
  %last:2 = scf.for %i = %c3 to %c6 step %c1 iter_args(%newer = %second, %older = %first) -> (memref<*xi7>, memref<*xi7>) {
    %new = func.call @erased(%i) : (index) -> memref<*xi7>
    func.call @show(%older) : (memref<*xi7>) -> ()
    scf.yield %new, %newer : memref<*xi7>, memref<*xi7>
  }
  call @show(%last#1) : (memref<*xi7>) -> ()
  call @show(%last#0) : (memref<*xi7>) -> ()
  return
}
