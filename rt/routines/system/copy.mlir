llvm.func @memmove(!llvm.ptr, !llvm.ptr, i64) -> !llvm.ptr

func.func @$NAME(%cell: i64, %source: !llvm.ptr, %target: !llvm.ptr) {
  %0 = arith.constant 0 : i64
  %from:2 = call @unranked(%source) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %to:2 = call @unranked(%target) : (!llvm.ptr) -> (i64, !llvm.ptr)
  %read = call @number(%from#1, %0) : (!llvm.ptr, i64) -> i64
  %write = call @number(%to#1, %0) : (!llvm.ptr, i64) -> i64
  %run:2 = call @run(%from#0, %from#1, %to#1) : (i64, !llvm.ptr, !llvm.ptr) -> (i64, i1)
  scf.if %run#1 {
    func.call @move(%cell, %from#1, %to#1, %read, %write, %run#0) : (i64, !llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
  } else {
    func.call @slice(%cell, %from#0, %from#1, %to#1, %0, %read, %write)
        : (i64, i64, !llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
  }
  return
}

// The number of elements, and whether on both sides they follow each other with no gaps.
func.func private @run(%rank: i64, %from: !llvm.ptr, %to: !llvm.ptr) -> (i64, i1) {
  %0 = arith.constant 0 : i64
  %1 = arith.constant 1 : i64
  %true = arith.constant true
  %run:2 = scf.for %inner = %0 to %rank step %1 iter_args(%count = %1, %is_dense = %true) -> (i64, i1) : i64 {
    %size_position = arith.subi %rank, %inner : i64
    %stride_position = arith.addi %size_position, %rank : i64
    %size = func.call @number(%from, %size_position) : (!llvm.ptr, i64) -> i64
    %from_stride = func.call @number(%from, %stride_position) : (!llvm.ptr, i64) -> i64
    %to_stride = func.call @number(%to, %stride_position) : (!llvm.ptr, i64) -> i64
    %from_follows = arith.cmpi eq, %from_stride, %count : i64
    %to_follows = arith.cmpi eq, %to_stride, %count : i64
    %both_follow = arith.andi %from_follows, %to_follows : i1
    %is_single = arith.cmpi eq, %size, %1 : i64
    %adds_no_gap = arith.ori %both_follow, %is_single : i1
    %stays_dense = arith.andi %is_dense, %adds_no_gap : i1
    %next = arith.muli %count, %size : i64
    scf.yield %next, %stays_dense : i64, i1
  }
  return %run#0, %run#1 : i64, i1
}

// Copies `%count` adjacent elements from offset `%read` to offset `%write`.
func.func private @move(%cell: i64, %from: !llvm.ptr, %to: !llvm.ptr, %read: i64, %write: i64, %count: i64) {
  %from_data = call @data(%from) : (!llvm.ptr) -> !llvm.ptr
  %to_data = call @data(%to) : (!llvm.ptr) -> !llvm.ptr
  %read_bytes = arith.muli %read, %cell : i64
  %write_bytes = arith.muli %write, %cell : i64
  %bytes = arith.muli %count, %cell : i64
  %read_at = llvm.getelementptr %from_data[%read_bytes] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %write_at = llvm.getelementptr %to_data[%write_bytes] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %copied = llvm.call @memmove(%write_at, %read_at, %bytes) : (!llvm.ptr, !llvm.ptr, i64) -> !llvm.ptr
  return
}

// Copies what lies at offset `%read` to offset `%write`, once `%depth` subscripts are fixed.
func.func private @slice(%cell: i64, %rank: i64, %from: !llvm.ptr, %to: !llvm.ptr, %depth: i64, %read: i64, %write: i64) {
  %0 = arith.constant 0 : i64
  %1 = arith.constant 1 : i64
  %is_element = arith.cmpi eq, %depth, %rank : i64
  scf.if %is_element {
    func.call @move(%cell, %from, %to, %read, %write, %1) : (i64, !llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
  } else {
    %deeper = arith.addi %depth, %1 : i64
    %stride_position = arith.addi %deeper, %rank : i64
    %size = func.call @number(%from, %deeper) : (!llvm.ptr, i64) -> i64
    %from_stride = func.call @number(%from, %stride_position) : (!llvm.ptr, i64) -> i64
    %to_stride = func.call @number(%to, %stride_position) : (!llvm.ptr, i64) -> i64
    %ends:2 = scf.for %i = %0 to %size step %1 iter_args(%reading = %read, %writing = %write) -> (i64, i64) : i64 {
      func.call @slice(%cell, %rank, %from, %to, %deeper, %reading, %writing)
          : (i64, i64, !llvm.ptr, !llvm.ptr, i64, i64, i64) -> ()
      %next_read = arith.addi %reading, %from_stride : i64
      %next_write = arith.addi %writing, %to_stride : i64
      scf.yield %next_read, %next_write : i64, i64
    }
  }
  return
}
