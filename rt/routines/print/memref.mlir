llvm.func @fflush(i64) -> i32
llvm.mlir.global private constant @heading("$HEADING\00")
llvm.mlir.global private constant @before(" data = \0A[\00")
llvm.mlir.global private constant @after("]\0A\00")
llvm.mlir.global private constant @open("[\00")
llvm.mlir.global private constant @next_element(", %*c\00")
llvm.mlir.global private constant @next_row("], \0A%*c[\00")

func.func private @print(%rank: i64, %descriptor: !llvm.ptr) {
  %0 = arith.constant 0 : i64
  %heading = llvm.mlir.addressof @heading : !llvm.ptr
  call @put_i64(%heading, %0, %0) : (!llvm.ptr, i64, i64) -> ()
  call @metadata(%rank, %descriptor) : (i64, !llvm.ptr) -> ()
  %before = llvm.mlir.addressof @before : !llvm.ptr
  call @put_i64(%before, %0, %0) : (!llvm.ptr, i64, i64) -> ()
  %offset = call @number(%descriptor, %0) : (!llvm.ptr, i64) -> i64
  call @slice(%rank, %descriptor, %0, %offset) : (i64, !llvm.ptr, i64, i64) -> ()
  %after = llvm.mlir.addressof @after : !llvm.ptr
  call @put_i64(%after, %0, %0) : (!llvm.ptr, i64, i64) -> ()
  $FLUSH
  return
}

// Prints what lies at `%offset` once `%depth` subscripts are fixed, without its outer brackets.
func.func private @slice(%rank: i64, %descriptor: !llvm.ptr, %depth: i64, %offset: i64) {
  %0 = arith.constant 0 : i64
  %1 = arith.constant 1 : i64
  %space = arith.constant 32 : i64
  %is_element = arith.cmpi eq, %depth, %rank : i64
  scf.if %is_element {
    %data = func.call @data(%descriptor) : (!llvm.ptr) -> !llvm.ptr
    func.call @element(%data, %offset) : (!llvm.ptr, i64) -> ()
  } else {
    %deeper = arith.addi %depth, %1 : i64
    %stride_position = arith.addi %deeper, %rank : i64
    %size = func.call @number(%descriptor, %deeper) : (!llvm.ptr, i64) -> i64
    %stride = func.call @number(%descriptor, %stride_position) : (!llvm.ptr, i64) -> i64
    %has_rows = arith.cmpi ne, %deeper, %rank : i64
    %next_row = llvm.mlir.addressof @next_row : !llvm.ptr
    %next_element = llvm.mlir.addressof @next_element : !llvm.ptr
    %separator = arith.select %has_rows, %next_row, %next_element : !llvm.ptr
    scf.if %has_rows {
      %open = llvm.mlir.addressof @open : !llvm.ptr
      func.call @put_i64(%open, %0, %0) : (!llvm.ptr, i64, i64) -> ()
    }
    %end = scf.for %i = %0 to %size step %1 iter_args(%at = %offset) -> i64 : i64 {
      %is_later = arith.cmpi ne, %i, %0 : i64
      scf.if %is_later {
        func.call @put_i64(%separator, %deeper, %space) : (!llvm.ptr, i64, i64) -> ()
      }
      func.call @slice(%rank, %descriptor, %deeper, %at) : (i64, !llvm.ptr, i64, i64) -> ()
      %next = arith.addi %at, %stride : i64
      scf.yield %next : i64
    }
    scf.if %has_rows {
      %close = llvm.mlir.addressof @close : !llvm.ptr
      func.call @put_i64(%close, %0, %0) : (!llvm.ptr, i64, i64) -> ()
    }
  }
  return
}
