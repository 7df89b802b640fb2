// A module with no tensor in it. Only the cells of a view are written.
// upstream: cannot, because it lacks these dialects.

!odd = memref<3xi32, strided<[2], offset: 1>>

func.func @main() {
  %c0 = arith.constant 0 : index
  %first = arith.constant dense<[0, 9, 1, 7, 2, 8]> : vector<6xi32>
  %all = memref.alloca() : memref<6xi32>
  vector.store %first, %all[%c0] : memref<6xi32>, vector<6xi32>
  %odd = memref.subview %all[1] [3] [2] : memref<6xi32> to !odd
  tm_tensor.sort dimension(0) outs(%odd : !odd) {
  ^bb0(%a: i32, %b: i32):
    %is_first = arith.cmpi sle, %a, %b : i32
    tm_tensor.yield %is_first : i1
  }
  %0 = vector.load %all[%c0] : memref<6xi32>, vector<6xi32>
  vector.print %0 : vector<6xi32>

  %even = memref.subview %all[0] [3] [2] : memref<6xi32> to memref<3xi32, strided<[2]>>
  iree_linalg_ext.scatter dimension_map = [0] unique_indices(true) ins(%odd, %even : !odd, memref<3xi32, strided<[2]>>) outs(%all : memref<6xi32>) {
  ^bb0(%update: i32, %old: i32):
    iree_linalg_ext.yield %update : i32
  }
  %1 = vector.load %all[%c0] : memref<6xi32>, vector<6xi32>
  vector.print %1 : vector<6xi32>
  return
}
