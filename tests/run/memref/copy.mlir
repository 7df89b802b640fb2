memref.global "private" constant @numbers : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

func.func private @printMemrefI32(memref<*xi32>)

func.func @copy(%from: memref<*xi32>, %to: memref<*xi32>) {
  memref.copy %from, %to : memref<*xi32> to memref<*xi32>
  call @printMemrefI32(%to) : (memref<*xi32>) -> ()
  return
}

func.func @main() {
  %numbers = memref.get_global @numbers : memref<3x4xi32>
  %buffer = memref.alloca() : memref<4x3xi32, 1>
  %near = memref.memory_space_cast %buffer : memref<4x3xi32, 1> to memref<4x3xi32>
  %source, %target = memref.distinct_objects %numbers, %near : memref<3x4xi32>, memref<4x3xi32>
  %turned = memref.transpose %target (i, j) -> (j, i) : memref<4x3xi32> to memref<3x4xi32, strided<[1, 3]>>
  memref.copy %source, %turned : memref<3x4xi32> to memref<3x4xi32, strided<[1, 3]>>
  %any = memref.cast %target : memref<4x3xi32> to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()

  %cube = memref.expand_shape %numbers [[0], [1, 2]] output_shape [3, 2, 2] : memref<3x4xi32> into memref<3x2x2xi32>
  %rolled = memref.transpose %cube (i, j, k) -> (k, i, j) : memref<3x2x2xi32> to memref<2x3x2xi32, strided<[1, 4, 2]>>
  %from = memref.cast %rolled : memref<2x3x2xi32, strided<[1, 4, 2]>> to memref<*xi32>
  %room = memref.alloca() : memref<2x3x2xi32>
  %to = memref.cast %room : memref<2x3x2xi32> to memref<*xi32>
  call @copy(%from, %to) : (memref<*xi32>, memref<*xi32>) -> ()

  %cell = memref.subview %numbers[2, 3] [1, 1] [1, 1] : memref<3x4xi32> to memref<i32, strided<[], offset: 11>>
  %scalar = memref.alloca() : memref<i32>
  %from_cell = memref.cast %cell : memref<i32, strided<[], offset: 11>> to memref<*xi32>
  %to_scalar = memref.cast %scalar : memref<i32> to memref<*xi32>
  call @copy(%from_cell, %to_scalar) : (memref<*xi32>, memref<*xi32>) -> ()

  %empty = memref.alloca() : memref<2x0x2xi32>
  %none = memref.cast %empty : memref<2x0x2xi32> to memref<*xi32>
  memref.copy %none, %none : memref<*xi32> to memref<*xi32>
  return
}
