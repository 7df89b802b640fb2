!descriptor = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
!strided = memref<?xi32, strided<[?], offset: ?>>

memref.global @numbers : memref<6xi32> = dense<[10, 11, 12, 13, 14, 15]>

// Every second element, from the second on.
func.func @odd_ones(%all: !strided) -> !strided {
  %1 = llvm.mlir.constant(1 : i64) : i64
  %2 = llvm.mlir.constant(2 : i64) : i64
  %whole = builtin.unrealized_conversion_cast %all : !strided to !descriptor
  %size = llvm.extractvalue %whole[3, 0] : !descriptor
  %half = llvm.udiv %size, %2 : i64
  %moved = llvm.insertvalue %1, %whole[2] : !descriptor
  %shorter = llvm.insertvalue %half, %moved[3, 0] : !descriptor
  %sparser = llvm.insertvalue %2, %shorter[4, 0] : !descriptor
  %view = builtin.unrealized_conversion_cast %sparser : !descriptor to !strided
  return %view : !strided
}

func.func @main() {
  %numbers = memref.get_global @numbers : memref<6xi32>
  %all = memref.cast %numbers : memref<6xi32> to !strided
  %odd = call @odd_ones(%all) : (!strided) -> !strided
  %2 = llvm.mlir.constant(2 : i64) : i64
  %i = builtin.unrealized_conversion_cast %2 : i64 to index
  %last = memref.load %odd[%i] : !strided
  vector.print %last : i32

  %unranked = memref.cast %odd : !strided to memref<*xi32>
  %pair = builtin.unrealized_conversion_cast %unranked : memref<*xi32> to !llvm.struct<(i64, ptr)>
  %ranked_at = llvm.extractvalue %pair[1] : !llvm.struct<(i64, ptr)>
  %ranked = llvm.load %ranked_at : !llvm.ptr -> !descriptor
  %size = llvm.extractvalue %ranked[3, 0] : !descriptor
  vector.print %size : i64
  return
}
