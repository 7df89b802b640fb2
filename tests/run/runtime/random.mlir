func.func private @rtsrand(i64) -> !llvm.ptr
func.func private @rtrand(!llvm.ptr, i64) -> i64
func.func private @rtdrand(!llvm.ptr)
func.func private @shuffle(memref<?xi64>, !llvm.ptr) attributes {llvm.emit_c_interface}

// A digest of enough numbers to renew the generator's state.
func.func @draw(%state: !llvm.ptr, %most: i64) {
  %0 = arith.constant 0 : i64
  %1 = arith.constant 1 : i64
  %count = arith.constant 701 : i64
  %digest = scf.for %i = %0 to %count step %1 iter_args(%sum = %0) -> i64 : i64 {
    %number = func.call @rtrand(%state, %most) : (!llvm.ptr, i64) -> i64
    %scaled = arith.muli %sum, %count : i64
    %next = arith.addi %scaled, %number : i64
    scf.yield %next : i64
  }
  vector.print %digest : i64
  return
}

func.func @deal(%state: !llvm.ptr, %size: index) {
  %0 = arith.constant 0 : index
  %row = memref.alloc(%size) : memref<?xi64>
  call @shuffle(%row, %state) : (memref<?xi64>, !llvm.ptr) -> ()
  %first = vector.load %row[%0] : memref<?xi64>, vector<7xi64>
  vector.print %first : vector<7xi64>
  memref.dealloc %row : memref<?xi64>
  return
}

func.func @main() {
  %seed = arith.constant 42 : i64
  %state = call @rtsrand(%seed) : (i64) -> !llvm.ptr
  %small = arith.constant 9 : i64
  %word = arith.constant 0xffffffff : i64
  %wide = arith.constant 1000000000000 : i64
  call @draw(%state, %small) : (!llvm.ptr, i64) -> ()
  call @draw(%state, %word) : (!llvm.ptr, i64) -> ()
  call @draw(%state, %wide) : (!llvm.ptr, i64) -> ()
  %odd = arith.constant 7 : index
  %even = arith.constant 8 : index
  %long = arith.constant 70000 : index
  call @deal(%state, %odd) : (!llvm.ptr, index) -> ()
  call @deal(%state, %even) : (!llvm.ptr, index) -> ()
  call @deal(%state, %long) : (!llvm.ptr, index) -> ()
  call @rtdrand(%state) : (!llvm.ptr) -> ()
  return
}
