// upstream: cannot, because it moves only what its types show to have no gaps, and copies the rest forwards
!all = memref<20x2xi32>
!rows = memref<?x2xi32, strided<[2, 1], offset: ?>>
!any = memref<?x?xi32, strided<[?, ?], offset: ?>>

func.func private @memrefCopy(i64, !llvm.ptr, !llvm.ptr)

func.func @show_and_reset(%m: !all) {
  %c0 = arith.constant 0 : index
  %row = memref.collapse_shape %m [[0, 1]] : !all into memref<40xi32>
  %start = vector.load %row[%c0] : memref<40xi32>, vector<8xi32>
  vector.print %start : vector<8xi32>
  affine.for %i = 0 to 40 {
    %number = arith.index_cast %i : index to i32
    affine.store %number, %row[%i] : memref<40xi32>
  }
  return
}

func.func @with_any_strides(%from: !any, %to: !any) {
  memref.copy %from, %to : !any to !any
  return
}

func.func @unranked(%from: memref<*xi32>, %to: memref<*xi32>) {
  memref.copy %from, %to : memref<*xi32> to memref<*xi32>
  return
}

func.func @by_the_runtime(%from: memref<*xi32>, %to: memref<*xi32>) {
  %one = arith.constant 1 : i64
  %cell = arith.constant 4 : i64
  %from_at = llvm.alloca %one x !llvm.struct<(i64, ptr)> : (i64) -> !llvm.ptr
  %to_at = llvm.alloca %one x !llvm.struct<(i64, ptr)> : (i64) -> !llvm.ptr
  %from_pair = builtin.unrealized_conversion_cast %from : memref<*xi32> to !llvm.struct<(i64, ptr)>
  %to_pair = builtin.unrealized_conversion_cast %to : memref<*xi32> to !llvm.struct<(i64, ptr)>
  llvm.store %from_pair, %from_at : !llvm.struct<(i64, ptr)>, !llvm.ptr
  llvm.store %to_pair, %to_at : !llvm.struct<(i64, ptr)>, !llvm.ptr
  call @memrefCopy(%cell, %from_at, %to_at) : (i64, !llvm.ptr, !llvm.ptr) -> ()
  return
}

func.func @shift(%m: !all, %first: index, %second: index, %count: index) {
  %from = memref.subview %m[%first, 0] [%count, 2] [1, 1] : !all to !rows
  %to = memref.subview %m[%second, 0] [%count, 2] [1, 1] : !all to !rows
  memref.copy %from, %to : !rows to !rows
  call @show_and_reset(%m) : (!all) -> ()
  %any_from = memref.cast %from : !rows to !any
  %any_to = memref.cast %to : !rows to !any
  call @with_any_strides(%any_from, %any_to) : (!any, !any) -> ()
  call @show_and_reset(%m) : (!all) -> ()
  %unranked_from = memref.cast %from : !rows to memref<*xi32>
  %unranked_to = memref.cast %to : !rows to memref<*xi32>
  call @unranked(%unranked_from, %unranked_to) : (memref<*xi32>, memref<*xi32>) -> ()
  call @show_and_reset(%m) : (!all) -> ()
  call @by_the_runtime(%unranked_from, %unranked_to) : (memref<*xi32>, memref<*xi32>) -> ()
  call @show_and_reset(%m) : (!all) -> ()
  return
}

// Only this function sees the buffer.
func.func @in_private() {
  %c0 = arith.constant 0 : index
  %numbers = arith.constant dense<[1, 2, 3, 4]> : vector<4xi16>
  %m = memref.alloca() : memref<4xi16>
  vector.store %numbers, %m[%c0] : memref<4xi16>, vector<4xi16>
  %from = memref.subview %m[0] [3] [1] : memref<4xi16> to memref<3xi16, strided<[1]>>
  %to = memref.subview %m[1] [3] [1] : memref<4xi16> to memref<3xi16, strided<[1], offset: 1>>
  memref.copy %from, %to : memref<3xi16, strided<[1]>> to memref<3xi16, strided<[1], offset: 1>>
  %moved = vector.load %m[%c0] : memref<4xi16>, vector<4xi16>
  vector.print %moved : vector<4xi16>
  return
}

memref.global "private" @cells : !all = dense<0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c19 = arith.constant 19 : index
  %m = memref.get_global @cells : !all
  call @show_and_reset(%m) : (!all) -> ()
  call @shift(%m, %c0, %c1, %c19) : (!all, index, index, index) -> ()
  call @shift(%m, %c1, %c0, %c19) : (!all, index, index, index) -> ()
  call @in_private() : () -> ()
  return
}
