llvm.mlir.global private constant @differs(" != \00")
llvm.mlir.global private constant @where(" offset = %lld\0A\00")

// Counts the elements that disagree, or gives -1 if the ranks or layouts do. Reports on standard error.
func.func private @verify(%rank: i64, %actual: !llvm.ptr, %expected_rank: i64, %expected: !llvm.ptr) -> i64 {
  %0 = arith.constant 0 : i64
  %1 = arith.constant 1 : i64
  %same_rank = arith.cmpi eq, %rank, %expected_rank : i64
  %twice = arith.addi %rank, %rank : i64
  %all = arith.addi %twice, %1 : i64
  %numbers = arith.select %same_rank, %all, %0 : i64
  %same_layout = scf.for %i = %0 to %numbers step %1 iter_args(%so_far = %same_rank) -> i1 : i64 {
    %a = func.call @number(%actual, %i) : (!llvm.ptr, i64) -> i64
    %b = func.call @number(%expected, %i) : (!llvm.ptr, i64) -> i64
    %same = arith.cmpi eq, %a, %b : i64
    %still = arith.andi %so_far, %same : i1
    scf.yield %still : i1
  }
  %result = scf.if %same_layout -> i64 {
    %offset = func.call @number(%actual, %0) : (!llvm.ptr, i64) -> i64
    %errors = func.call @count(%rank, %actual, %expected, %0, %offset, %0)
        : (i64, !llvm.ptr, !llvm.ptr, i64, i64, i64) -> i64
    scf.yield %errors : i64
  } else {
    func.call @metadata(%rank, %actual) : (i64, !llvm.ptr) -> ()
    func.call @metadata(%expected_rank, %expected) : (i64, !llvm.ptr) -> ()
    %mismatch = arith.constant -1 : i64
    scf.yield %mismatch : i64
  }
  return %result : i64
}

// Adds to `%errors` those at `%offset` once `%depth` subscripts are fixed. The first ten are printed.
func.func private @count(%rank: i64, %actual: !llvm.ptr, %expected: !llvm.ptr, %depth: i64, %offset: i64, %errors: i64)
    -> i64 {
  %0 = arith.constant 0 : i64
  %1 = arith.constant 1 : i64
  %is_element = arith.cmpi eq, %depth, %rank : i64
  %result = scf.if %is_element -> i64 {
    %actual_data = func.call @data(%actual) : (!llvm.ptr) -> !llvm.ptr
    %expected_data = func.call @data(%expected) : (!llvm.ptr) -> !llvm.ptr
    %a:2 = func.call @parts(%actual_data, %offset) : (!llvm.ptr, i64) -> ($PART, $PART)
    %b:2 = func.call @parts(%expected_data, %offset) : (!llvm.ptr, i64) -> ($PART, $PART)
    %first_agrees = func.call @agree(%a#0, %b#0) : ($PART, $PART) -> i1
    %last_agrees = func.call @agree(%a#1, %b#1) : ($PART, $PART) -> i1
    %agrees = arith.andi %first_agrees, %last_agrees : i1
    %limit = arith.constant 10 : i64
    %more = arith.addi %errors, %1 : i64
    %is_past_limit = arith.cmpi sgt, %more, %limit : i64
    %is_quiet = arith.ori %agrees, %is_past_limit : i1
    scf.if %is_quiet {
    } else {
      %differs = llvm.mlir.addressof @differs : !llvm.ptr
      %where = llvm.mlir.addressof @where : !llvm.ptr
      func.call @element(%actual_data, %offset) : (!llvm.ptr, i64) -> ()
      func.call @put_i64(%differs, %0, %0) : (!llvm.ptr, i64, i64) -> ()
      func.call @element(%expected_data, %offset) : (!llvm.ptr, i64) -> ()
      func.call @put_i64(%where, %offset, %0) : (!llvm.ptr, i64, i64) -> ()
    }
    %total = arith.select %agrees, %errors, %more : i64
    scf.yield %total : i64
  } else {
    %deeper = arith.addi %depth, %1 : i64
    %stride_position = arith.addi %deeper, %rank : i64
    %size = func.call @number(%actual, %deeper) : (!llvm.ptr, i64) -> i64
    %stride = func.call @number(%actual, %stride_position) : (!llvm.ptr, i64) -> i64
    %total, %end = scf.for %i = %0 to %size step %1 iter_args(%so_far = %errors, %at = %offset) -> (i64, i64) : i64 {
      %more = func.call @count(%rank, %actual, %expected, %deeper, %at, %so_far)
          : (i64, !llvm.ptr, !llvm.ptr, i64, i64, i64) -> i64
      %next = arith.addi %at, %stride : i64
      scf.yield %more, %next : i64, i64
    }
    scf.yield %total : i64
  }
  return %result : i64
}
