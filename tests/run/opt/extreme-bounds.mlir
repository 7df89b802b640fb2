// Transforms that add to bounds leave those near the ends of `index` to the source's loops.
// remark: for a wavefront
// remark: split a loop
// remark: interchanged loops
// remark: take turns

func.func @wavefront(%a: memref<40x40xi32>, %first: index, %end: index) {
  %c1 = arith.constant 1 : index
  %c39 = arith.constant 39 : index
  scf.for %i = %c1 to %c39 step %c1 {
    scf.for %at = %first to %end step %c1 {
      %left = arith.subi %at, %first : index
      %j = arith.addi %left, %c1 : index
      %right = arith.addi %j, %c1 : index
      %above = arith.subi %i, %c1 : index
      %x = memref.load %a[%i, %left] : memref<40x40xi32>
      %y = memref.load %a[%above, %right] : memref<40x40xi32>
      %z = arith.addi %x, %y : i32
      memref.store %z, %a[%i, %j] : memref<40x40xi32>
    }
  }
  return
}

func.func @pivot(%a: memref<40x40xi32>, %first: index, %end: index, %k: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %at = %first to %end step %c1 {
    %j = arith.subi %at, %first : index
    %x = memref.load %a[%c0, %k] : memref<40x40xi32>
    %y = memref.load %a[%c0, %j] : memref<40x40xi32>
    %z = arith.addi %x, %y : i32
    memref.store %z, %a[%c0, %j] : memref<40x40xi32>
  }
  return
}

func.func @triangle(%a: memref<40x40xi32>, %end: index) {
  affine.for %k = 0 to %end {
    affine.for %j = 0 to affine_map<(k) -> (k)>(%k) {
      %x = affine.load %a[%j, %k] : memref<40x40xi32>
      %y = affine.load %a[%j, 0] : memref<40x40xi32>
      %z = arith.addi %x, %y : i32
      affine.store %z, %a[%j, 0] : memref<40x40xi32>
    }
  }
  return
}

// The rows of `%b` have no cells, so there may be any number of them.
func.func @tiles(%a: memref<40x40xi32>, %b: memref<?x?xi32>, %first: index, %end: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %sums = memref.alloca() : memref<40xi32>
  scf.for %i = %first to %end step %c1 {
    %sum = scf.for %j = %c0 to %n step %c1 iter_args(%partial = %zero) -> i32 {
      %x = memref.load %b[%i, %j] : memref<?x?xi32>
      %next = arith.addi %partial, %x : i32
      scf.yield %next : i32
    }
    %row = arith.subi %i, %first : index
    memref.store %sum, %sums[%row] : memref<40xi32>
  }
  scf.for %i = %first to %end step %c1 {
    %row = arith.subi %i, %first : index
    %sum = memref.load %sums[%row] : memref<40xi32>
    scf.for %j = %c0 to %n step %c1 {
      memref.store %sum, %b[%i, %j] : memref<?x?xi32>
    }
    memref.store %sum, %a[%row, %c0] : memref<40x40xi32>
  }
  return
}

// Prints the sum of the cells, and makes them all one.
func.func @show(%a: memref<40x40xi32>) {
  %one = arith.constant 1 : i32
  %sum = memref.alloca() : memref<i32>
  memref.store %one, %sum[] : memref<i32>
  linalg.reduce { arith.addi } ins(%a : memref<40x40xi32>) outs(%sum : memref<i32>) dimensions = [0, 1]
  %x = memref.load %sum[] : memref<i32>
  vector.print %x : i32
  linalg.fill ins(%one : i32) outs(%a : memref<40x40xi32>)
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c30 = arith.constant 30 : index
  %least = arith.constant -9223372036854775808 : index
  %most = arith.constant 9223372036854775807 : index
  %near = arith.subi %most, %c30 : index
  %one = arith.constant 1 : i32
  %a = memref.alloca() : memref<40x40xi32>
  linalg.fill ins(%one : i32) outs(%a : memref<40x40xi32>)
  call @wavefront(%a, %near, %most) : (memref<40x40xi32>, index, index) -> ()
  call @show(%a) : (memref<40x40xi32>) -> ()
  call @pivot(%a, %near, %most, %c30) : (memref<40x40xi32>, index, index, index) -> ()
  call @show(%a) : (memref<40x40xi32>) -> ()
  call @triangle(%a, %least) : (memref<40x40xi32>, index) -> ()
  call @show(%a) : (memref<40x40xi32>) -> ()
  %b = memref.alloc(%most, %c0) : memref<?x?xi32>
  call @tiles(%a, %b, %near, %most, %c0) : (memref<40x40xi32>, memref<?x?xi32>, index, index, index) -> ()
  call @show(%a) : (memref<40x40xi32>) -> ()
  memref.dealloc %b : memref<?x?xi32>
  return
}
