// upstream: cannot, because it refuses a destination whose old contents are still read
!row = tensor<4xi32>
!half = tensor<2xi32>
!memory = memref<4xi32>

func.func @show(%m: !memory) {
  %c0 = arith.constant 0 : index
  %lanes = vector.load %m[%c0] : !memory, vector<4xi32>
  vector.print %lanes : vector<4xi32>
  return
}

func.func @show_tensor(%t: !row) {
  %m = bufferization.to_buffer %t read_only : !row to !memory
  call @show(%m) : (!memory) -> ()
  return
}

func.func @in_a_loop(%m: !memory) {
  %t = bufferization.to_tensor %m restrict writable : !memory to !row
  affine.for %i = 0 to 3 {
    %k = arith.index_cast %i : index to i32
    %s = tensor.splat %k : !row
    %r = bufferization.materialize_in_destination %s in %t : (!row, !row) -> !row
    func.call @show_tensor(%r) : (!row) -> ()
  }
  return
}

func.func @through_views(%m: !memory) {
  %t = bufferization.to_tensor %m restrict writable : !memory to !row
  %shape = arith.constant dense<[2, 2]> : tensor<2xindex>
  %square = tensor.reshape %t(%shape) : (!row, tensor<2xindex>) -> tensor<2x2xi32>
  affine.for %i = 0 to 2 {
    %k = arith.index_cast %i : index to i32
    %s = tensor.splat %k : !half
    %column = tensor.extract_slice %square[0, %i] [2, 1] [1, 1] : tensor<2x2xi32> to tensor<2x1xi32>
    %flat = tensor.collapse_shape %column [[0, 1]] : tensor<2x1xi32> into !half
    %r = bufferization.materialize_in_destination %s in %flat : (!half, !half) -> !half
  }
  return
}

// The tensor keeps its old contents, in each iteration and after the last.
func.func @still_read(%m: !memory) {
  %t = bufferization.to_tensor %m restrict writable : !memory to !row
  %ten = arith.constant dense<10> : !row
  affine.for %i = 0 to 2 {
    %sum = arith.addi %t, %ten : !row
    %r = bufferization.materialize_in_destination %sum in %t : (!row, !row) -> !row
  }
  call @show_tensor(%t) : (!row) -> ()
  return
}

func.func @shifted(%m: !memory) {
  %t = bufferization.to_tensor %m restrict writable : !memory to !row
  %from = tensor.extract_slice %t[0] [2] [1] : !row to !half
  %to = tensor.extract_slice %t[1] [2] [2] : !row to !half
  %r = bufferization.materialize_in_destination %from in %to : (!half, !half) -> !half
  return
}

// Each iteration writes one buffer from the other, and then they change places.
func.func @in_turns(%m: !memory, %n: !memory) {
  %a = bufferization.to_tensor %m restrict writable : !memory to !row
  %b = bufferization.to_tensor %n restrict writable : !memory to !row
  %last:2 = affine.for %i = 0 to 3 iter_args(%from = %a, %to = %b) -> (!row, !row) {
    %twice = arith.addi %from, %from : !row
    %r = bufferization.materialize_in_destination %twice in %to : (!row, !row) -> !row
    affine.yield %r, %from : !row, !row
  }
  return
}

func.func @chosen(%m: !memory, %n: !memory, %is_first: i1) {
  %a = bufferization.to_tensor %m restrict writable : !memory to !row
  %b = bufferization.to_tensor %n writable : !memory to !row
  %either = scf.if %is_first -> !half {
    %start = tensor.extract_slice %a[0] [2] [1] : !row to !half
    scf.yield %start : !half
  } else {
    %end = tensor.extract_slice %b[2] [2] [1] : !row to !half
    scf.yield %end : !half
  }
  %sevens = arith.constant dense<7> : !half
  %r = bufferization.materialize_in_destination %sevens in %either : (!half, !half) -> !half
  return
}

func.func @between_blocks(%m: !memory) {
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : i32
  %t = bufferization.to_tensor %m restrict writable : !memory to !row
  cf.br ^again(%t, %one : !row, i32)
^again(%old: !row, %k: i32):
  %s = tensor.splat %k : !row
  %r = bufferization.materialize_in_destination %s in %old : (!row, !row) -> !row
  %next = arith.addi %k, %one : i32
  %goes_on = arith.cmpi slt, %k, %five : i32
  cf.cond_br %goes_on, ^again(%r, %next : !row, i32), ^done
^done:
  return
}

// Each half counts up by one at least, and on to 9, in a loop inside the parallel one.
func.func @in_parallel(%m: !memory) {
  %c0 = arith.constant 0 : index
  %ones = arith.constant dense<1> : !half
  %t = bufferization.to_tensor %m restrict writable : !memory to !row
  %all = scf.forall (%i) = (0) to (4) step (2) shared_outs(%shared = %t) -> !row {
    %part = tensor.extract_slice %shared[%i] [2] [1] : !row to !half
    %last = scf.while (%old = %part) : (!half) -> !half {
      %sum = arith.addi %ones, %old : !half
      %new = bufferization.materialize_in_destination %sum in %old : (!half, !half) -> !half
      %first = tensor.extract %new[%c0] : !half
      %limit = arith.constant 9 : i32
      %goes_on = arith.cmpi slt, %first, %limit : i32
      scf.condition(%goes_on) %new : !half
    } do {
    ^bb0(%same: !half):
      scf.yield %same : !half
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %last into %shared[%i] [2] [1] : !half into !row
    }
  }
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %m = memref.alloca() : !memory
  %n = memref.alloca() : !memory
  call @in_a_loop(%m) : (!memory) -> ()
  call @show(%m) : (!memory) -> ()
  call @through_views(%m) : (!memory) -> ()
  call @show(%m) : (!memory) -> ()
  call @still_read(%m) : (!memory) -> ()
  call @show(%m) : (!memory) -> ()
  call @shifted(%m) : (!memory) -> ()
  call @show(%m) : (!memory) -> ()
  call @between_blocks(%n) : (!memory) -> ()
  call @show(%n) : (!memory) -> ()
  call @in_turns(%m, %n) : (!memory, !memory) -> ()
  call @show(%m) : (!memory) -> ()
  call @show(%n) : (!memory) -> ()
  call @chosen(%m, %n, %true) : (!memory, !memory, i1) -> ()
  call @chosen(%m, %n, %false) : (!memory, !memory, i1) -> ()
  call @show(%m) : (!memory) -> ()
  call @show(%n) : (!memory) -> ()
  call @in_parallel(%m) : (!memory) -> ()
  call @show(%m) : (!memory) -> ()
  return
}
