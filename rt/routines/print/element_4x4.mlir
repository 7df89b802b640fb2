// An element of type `vector<4x4xf32>`, printed two numbers at a time.
llvm.mlir.global private constant @first_row("((%g, %g, \00")
llvm.mlir.global private constant @middle_row(",   (%g, %g, \00")
llvm.mlir.global private constant @last_row(",  (%g, %g, \00")
llvm.mlir.global private constant @row_end("%g, %g)\00")
llvm.mlir.global private constant @last_end("%g, %g))\00")

func.func private @element(%data: !llvm.ptr, %offset: i64) {
  %first_row = llvm.mlir.addressof @first_row : !llvm.ptr
  %middle_row = llvm.mlir.addressof @middle_row : !llvm.ptr
  %last_row = llvm.mlir.addressof @last_row : !llvm.ptr
  %row_end = llvm.mlir.addressof @row_end : !llvm.ptr
  %last_end = llvm.mlir.addressof @last_end : !llvm.ptr
  %0 = llvm.getelementptr %data[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<16 x f32>
  %1 = call @pair(%0, %first_row) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %2 = call @pair(%1, %row_end) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %3 = call @pair(%2, %middle_row) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %4 = call @pair(%3, %row_end) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %5 = call @pair(%4, %middle_row) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %6 = call @pair(%5, %row_end) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %7 = call @pair(%6, %last_row) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  %8 = call @pair(%7, %last_end) : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr
  return
}

// Prints two numbers, and returns the address after them.
func.func private @pair(%at: !llvm.ptr, %format: !llvm.ptr) -> !llvm.ptr {
  %second_at = llvm.getelementptr %at[1] : (!llvm.ptr) -> !llvm.ptr, f32
  %first = llvm.load %at : !llvm.ptr -> f32
  %second = llvm.load %second_at : !llvm.ptr -> f32
  %a = arith.extf %first : f32 to f64
  %b = arith.extf %second : f32 to f64
  call @put_f64(%format, %a, %b) : (!llvm.ptr, f64, f64) -> ()
  %next = llvm.getelementptr %at[2] : (!llvm.ptr) -> !llvm.ptr, f32
  return %next : !llvm.ptr
}
