// Each iteration makes the next two Fibonacci numbers, in a new stack buffer, while it reads the last one.
!pair = memref<2xi32>
!open = memref<?xi32>

func.func @step(%old: !pair, %new: !pair) -> !pair {
  %b = affine.load %old[1] : !pair
  affine.store %b, %new[0] : !pair
  %a = affine.load %old[0] : !pair
  %sum = arith.addi %a, %b : i32
  affine.store %sum, %new[1] : !pair
  return %new : !pair
}

func.func @show(%pair: !pair) {
  %lanes = affine.vector_load %pair[0] : !pair, vector<2xi32>
  vector.print %lanes : vector<2xi32>
  return
}

func.func @loops(%first: !pair, %c2: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %plain = scf.for %i = %c0 to %c2 step %c1 iter_args(%old = %first) -> !pair {
    %new = memref.alloca() : !pair
    %same = func.call @step(%old, %new) : (!pair, !pair) -> !pair
    scf.yield %same : !pair
  }
  call @show(%plain) : (!pair) -> ()

  %nested = affine.for %i = 0 to 2 iter_args(%outer = %plain) -> !pair {
    %inner = scf.for unsigned %j = %c0 to %c2 step %c1 iter_args(%old = %outer) -> !pair {
      %sized = memref.alloca(%c2) : !open
      %new = memref.cast %sized : !open to !pair
      %same = func.call @step(%old, %new) : (!pair, !pair) -> !pair
      scf.yield %new : !pair
    }
    affine.yield %inner : !pair
  }
  call @show(%nested) : (!pair) -> ()

  %branched = affine.for %i = 0 to 3 iter_args(%old = %nested) -> !pair {
    %is_skipped = arith.cmpi eq, %i, %c1 : index
    %either = scf.if %is_skipped -> !pair {
      scf.yield %old : !pair
    } else {
      %new = memref.alloca() : !pair
      %same = func.call @step(%old, %new) : (!pair, !pair) -> !pair
      scf.yield %new : !pair
    }
    %chosen = arith.select %is_skipped, %old, %either : !pair
    affine.yield %chosen : !pair
  }
  call @show(%branched) : (!pair) -> ()

  %repeated:2 = scf.while (%old = %branched, %i = %c0) : (!pair, index) -> (!pair, index) {
    %goes_on = arith.cmpi slt, %i, %c2 : index
    scf.condition(%goes_on) %old, %i : !pair, index
  } do {
  ^bb0(%old: !pair, %i: index):
    %new = memref.alloca() : !pair
    %same = func.call @step(%old, %new) : (!pair, !pair) -> !pair
    %next = arith.addi %i, %c1 : index
    scf.yield %new, %next : !pair, index
  }
  cf.br ^again(%repeated#0, %c1 : !pair, index)
^again(%old: !pair, %i: index):
  %new = memref.alloca() : !pair
  %same = call @step(%old, %new) : (!pair, !pair) -> !pair
  %next = arith.addi %i, %c1 : index
  %goes_on = arith.cmpi slt, %i, %c2 : index
  cf.cond_br %goes_on, ^again(%new, %next : !pair, index), ^done
^done:
  call @show(%new) : (!pair) -> ()
  return
}

func.func @through_memory(%first: !pair) {
  %latest = memref.alloca() : memref<!pair>
  memref.store %first, %latest[] : memref<!pair>
  affine.for %i = 0 to 4 {
    %old = memref.load %latest[] : memref<!pair>
    %new = memref.alloca() : !pair
    %same = func.call @step(%old, %new) : (!pair, !pair) -> !pair
    memref.store %same, %latest[] : memref<!pair>
  }
  %last = memref.load %latest[] : memref<!pair>
  call @show(%last) : (!pair) -> ()
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %ones = arith.constant dense<1> : vector<2xi32>
  %first = memref.alloca() : !pair
  affine.vector_store %ones, %first[0] : !pair, vector<2xi32>
  call @loops(%first, %c2) : (!pair, index) -> ()
  call @through_memory(%first) : (!pair) -> ()
  return
}
