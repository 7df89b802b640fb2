// Fills a row of `i64`s with a random permutation of its positions.
func.func @$NAME(%descriptor: !llvm.ptr, %state: !llvm.ptr) {
  %0 = arith.constant 0 : i64
  %1 = arith.constant 1 : i64
  %2 = arith.constant 2 : i64
  %data = call @data(%descriptor) : (!llvm.ptr) -> !llvm.ptr
  %offset = call @number(%descriptor, %0) : (!llvm.ptr, i64) -> i64
  %size = call @number(%descriptor, %1) : (!llvm.ptr, i64) -> i64
  %row = llvm.getelementptr %data[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %is_filled = arith.cmpi sgt, %size, %0 : i64
  scf.if %is_filled {
    llvm.store %0, %row : i64, !llvm.ptr
  }

  // While its square fits a word, one number places two elements. An odd one out goes first.
  %pair_limit = arith.constant 0x10000 : i64
  %is_small = arith.cmpi ult, %size, %pair_limit : i64
  %parity = arith.andi %size, %1 : i64
  %first_pair = arith.subi %2, %parity : i64
  %pairs_from = arith.select %is_small, %first_pair, %size : i64
  %singles_end = arith.minsi %pairs_from, %size : i64
  scf.for %i = %1 to %singles_end step %1 : i64 {
    %to = func.call @uniform(%state, %i) : (!llvm.ptr, i64) -> i64
    func.call @insert(%row, %i, %to) : (!llvm.ptr, i64, i64) -> ()
  }
  scf.for %i = %pairs_from to %size step %2 : i64 {
    %second = arith.addi %i, %1 : i64
    %second_choices = arith.addi %i, %2 : i64
    %choices = arith.muli %second, %second_choices : i64
    %most = arith.subi %choices, %1 : i64
    %both = func.call @uniform(%state, %most) : (!llvm.ptr, i64) -> i64
    %to = arith.divui %both, %second_choices : i64
    %second_to = arith.remui %both, %second_choices : i64
    func.call @insert(%row, %i, %to) : (!llvm.ptr, i64, i64) -> ()
    func.call @insert(%row, %second, %second_to) : (!llvm.ptr, i64, i64) -> ()
  }
  return
}

// Puts the number `%i` at `%to`, and what was there at `%i`.
func.func private @insert(%row: !llvm.ptr, %i: i64, %to: i64) {
  %end_at = llvm.getelementptr %row[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %to_at = llvm.getelementptr %row[%to] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %displaced = llvm.load %to_at : !llvm.ptr -> i64
  llvm.store %displaced, %end_at : i64, !llvm.ptr
  llvm.store %i, %to_at : i64, !llvm.ptr
  return
}
