// Parallel loops that only the source's word makes parallel, and their reductions.
// flags: --parallel

func.func private @collatz_steps(%start: index) -> i64 {
  %0 = arith.constant 0 : i64
  %1 = arith.constant 1 : i64
  %3 = arith.constant 3 : i64
  %below = arith.index_cast %start : index to i64
  %first = arith.addi %below, %1 : i64
  %last, %steps = scf.while (%n = %first, %count = %0) : (i64, i64) -> (i64, i64) {
    %goes_on = arith.cmpi ne, %n, %1 : i64
    scf.condition(%goes_on) %n, %count : i64, i64
  } do {
  ^bb0(%n: i64, %count: i64):
    %is_odd = arith.trunci %n : i64 to i1
    %triple = arith.muli %n, %3 : i64
    %up = arith.addi %triple, %1 : i64
    %down = arith.shrui %n, %1 : i64
    %next = arith.select %is_odd, %up, %down : i64
    %more = arith.addi %count, %1 : i64
    scf.yield %next, %more : i64, i64
  }
  return %steps : i64
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %n = arith.constant 3000 : index
  %0 = arith.constant 0 : i64
  %1 = arith.constant 1 : i64
  %7 = arith.constant 7 : i64

  // Atomics, in two loops of which the outer is short, with a buffer for each iteration.
  %bins = memref.alloc() : memref<8xi64>
  linalg.fill ins(%0 : i64) outs(%bins : memref<8xi64>)
  scf.parallel (%i, %j) = (%c0, %c1) to (%c3, %n) step (%c1, %c3) {
    %own = memref.alloca() : memref<i64>
    %start = arith.addi %i, %j : index
    %steps = func.call @collatz_steps(%start) : (index) -> i64
    memref.store %steps, %own[] : memref<i64>
    %again = func.call @collatz_steps(%j) : (index) -> i64
    %kept = memref.load %own[] : memref<i64>
    %both = arith.addi %kept, %again : i64
    %wide = arith.index_cast %both : i64 to index
    %bin = arith.remui %wide, %c8 : index
    %old = memref.atomic_rmw addi %1, %bins[%bin] : (i64, memref<8xi64>) -> i64
  }
  %counts = vector.load %bins[%c0] : memref<8xi64>, vector<8xi64>
  vector.print %counts : vector<8xi64>

  // Indirect stores.
  %shuffled = memref.alloc() : memref<3000xi64>
  %c7 = arith.constant 7 : index
  scf.forall (%i) in (3000) {
    %far = arith.muli %i, %c7 : index
    %at = arith.remui %far, %n : index
    %steps = func.call @collatz_steps(%i) : (index) -> i64
    memref.store %steps, %shuffled[%at] : memref<3000xi64>
  }
  %some = vector.load %shuffled[%c8] : memref<3000xi64>, vector<4xi64>
  vector.print %some : vector<4xi64>

  // Known combiners.
  %total, %most = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%7, %0) -> (i64, i64) {
    %steps = func.call @collatz_steps(%i) : (index) -> i64
    scf.reduce(%steps, %steps : i64, i64) {
    ^bb0(%a: i64, %b: i64):
      %sum = arith.addi %a, %b : i64
      scf.reduce.return %sum : i64
    }, {
    ^bb0(%a: i64, %b: i64):
      %larger = arith.maxsi %a, %b : i64
      scf.reduce.return %larger : i64
    }
  }
  vector.print %total : i64
  vector.print %most : i64

  // One whose neutral value is not known, with an inner loop that may be empty.
  scf.for %width = %c0 to %c3 step %c1 {
    %odd = scf.parallel (%i, %j) = (%c0, %c0) to (%n, %width) step (%c3, %c1) init (%7) -> i64 {
      %start = arith.addi %i, %j : index
      %steps = func.call @collatz_steps(%start) : (index) -> i64
      scf.reduce(%steps : i64) {
      ^bb0(%a: i64, %b: i64):
        %sum = arith.addi %a, %b : i64
        %more = arith.addi %sum, %1 : i64
        scf.reduce.return %more : i64
      }
    }
    vector.print %odd : i64
  }

  %mixed = affine.parallel (%i, %j) = (0, 0) to (3000, 100) reduce ("addi") -> i64 {
    %steps = affine.load %shuffled[%i] : memref<3000xi64>
    %factor = arith.index_cast %j : index to i64
    %term = arith.xori %steps, %factor : i64
    affine.yield %term : i64
  }
  vector.print %mixed : i64

  // Bufferization gives all iterations one buffer for this tensor.
  %blank = tensor.empty() : tensor<64xi64>
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %number = arith.index_cast %i : index to i64
    %filled = linalg.fill ins(%number : i64) outs(%blank : tensor<64xi64>) -> tensor<64xi64>
    %steps = func.call @collatz_steps(%i) : (index) -> i64
    %wide = arith.index_cast %steps : i64 to index
    %at = arith.remui %wide, %c8 : index
    %kept = tensor.extract %filled[%at] : tensor<64xi64>
    memref.store %kept, %shuffled[%i] : memref<3000xi64>
  }
  %numbers = affine.parallel (%i) = (0) to (3000) reduce ("addi") -> i64 {
    %number = affine.load %shuffled[%i] : memref<3000xi64>
    affine.yield %number : i64
  }
  vector.print %numbers : i64

  memref.dealloc %bins : memref<8xi64>
  memref.dealloc %shuffled : memref<3000xi64>
  return
}
