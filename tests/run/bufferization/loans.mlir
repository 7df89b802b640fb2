// upstream: cannot, because it gives the program no buffer of its own to free
// Each memref of a tensor lasts as long as it is used, and is freed once.
!row = tensor<2xi32>
!memory = memref<2xi32>

func.func @show(%m: !memory) {
  %c0 = arith.constant 0 : index
  %lanes = vector.load %m[%c0] : !memory, vector<2xi32>
  vector.print %lanes : vector<2xi32>
  return
}

func.func @sum(%a: !memory, %b: !memory) -> !memory {
  %sum = memref.alloc() : !memory
  linalg.add ins(%a, %b : !memory, !memory) outs(%sum : !memory)
  return %sum : !memory
}

func.func @same(%m: !memory) -> !memory {
  return %m : !memory
}

func.func @consume(%m: !memory) {
  memref.dealloc %m : !memory
  return
}

func.func @calls(%t: !row) {
  %twice = arith.addi %t, %t : !row
  %a = bufferization.to_buffer %t read_only : !row to !memory
  %b = bufferization.to_buffer %twice : !row to !memory
  %sum = call @sum(%a, %b) : (!memory, !memory) -> !memory
  call @show(%sum) : (!memory) -> ()
  memref.dealloc %sum : !memory

  // These two are freed by the program.
  %c = bufferization.to_buffer %t read_only : !row to !memory
  %same = call @same(%c) : (!memory) -> !memory
  memref.dealloc %same : !memory
  %d = bufferization.to_buffer %t read_only : !row to !memory
  call @consume(%d) : (!memory) -> ()
  return
}

func.func @branches(%t: !row, %is_first: i1) {
  %twice = arith.addi %t, %t : !row
  %a = bufferization.to_buffer %twice : !row to !memory
  %either = scf.if %is_first -> !memory {
    scf.yield %a : !memory
  } else {
    %squares = arith.muli %t, %t : !row
    %b = bufferization.to_buffer %squares : !row to !memory
    scf.yield %b : !memory
  }
  cf.br ^show
^show:
  call @show(%either) : (!memory) -> ()
  %c = bufferization.to_buffer %t read_only : !row to !memory
  cf.br ^last(%c : !memory)
^last(%passed: !memory):
  call @show(%passed) : (!memory) -> ()
  %false = arith.constant false
  bufferization.dealloc (%passed : !memory) if (%false)
  return
}

func.func @loop(%t: !row) {
  %first = bufferization.to_buffer %t read_only : !row to !memory
  %last = affine.for %i = 0 to 3 iter_args(%old = %first) -> !memory {
    %contents = bufferization.to_tensor %old : !memory to !row
    %sum = arith.addi %contents, %t : !row
    %new = bufferization.to_buffer %sum : !row to !memory
    affine.yield %new : !memory
  }
  call @show(%last) : (!memory) -> ()
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %t = arith.constant dense<[1, 3]> : !row
  call @calls(%t) : (!row) -> ()
  call @branches(%t, %true) : (!row, i1) -> ()
  call @branches(%t, %false) : (!row, i1) -> ()
  call @loop(%t) : (!row) -> ()
  return
}
