// Every pooling, from i8 into i32. A hash of each result is printed.

!i8_1 = memref<?xi8>
!i8_2 = memref<?x?xi8>
!i8_3 = memref<?x?x?xi8>
!i8_4 = memref<?x?x?x?xi8>
!i8_5 = memref<?x?x?x?x?xi8>
!i32_1 = memref<?xi32>
!i32_3 = memref<?x?x?xi32>
!i32_4 = memref<?x?x?x?xi32>
!i32_5 = memref<?x?x?x?x?xi32>

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %c8 = arith.constant 8 : index
  %c12 = arith.constant 12 : index
  %c13 = arith.constant 13 : index
  %high = arith.constant 1000 : i32
  %low = arith.constant -1000 : i32
  %zero = arith.constant 0 : i32

  %a1 = call @i8_3(%c2, %c3, %c13) : (index, index, index) -> !i8_3
  %b1 = call @i8_1(%c3) : (index) -> !i8_1
  %out1 = call @i32_3(%c2, %c3, %c4) : (index, index, index) -> !i32_3
  linalg.fill ins(%low : i32) outs(%out1 : !i32_3)
  linalg.pooling_ncw_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : vector<1xi64>}
    ins(%a1, %b1 : !i8_3, !i8_1) outs(%out1 : !i32_3)
  %flat1 = memref.collapse_shape %out1 [[0, 1, 2]] : !i32_3 into !i32_1
  call @digest(%flat1) : (!i32_1) -> ()
  memref.dealloc %a1 : !i8_3
  memref.dealloc %b1 : !i8_1
  memref.dealloc %out1 : !i32_3

  %a2 = call @i8_3(%c2, %c3, %c13) : (index, index, index) -> !i8_3
  %b2 = call @i8_1(%c3) : (index) -> !i8_1
  %out2 = call @i32_3(%c2, %c3, %c4) : (index, index, index) -> !i32_3
  linalg.pooling_ncw_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : vector<1xi64>}
    ins(%a2, %b2 : !i8_3, !i8_1) outs(%out2 : !i32_3)
  %flat2 = memref.collapse_shape %out2 [[0, 1, 2]] : !i32_3 into !i32_1
  call @digest(%flat2) : (!i32_1) -> ()
  memref.dealloc %a2 : !i8_3
  memref.dealloc %b2 : !i8_1
  memref.dealloc %out2 : !i32_3

  %a3 = call @i8_3(%c2, %c13, %c3) : (index, index, index) -> !i8_3
  %b3 = call @i8_1(%c3) : (index) -> !i8_1
  %out3 = call @i32_3(%c2, %c4, %c3) : (index, index, index) -> !i32_3
  linalg.fill ins(%low : i32) outs(%out3 : !i32_3)
  linalg.pooling_nwc_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : vector<1xi64>}
    ins(%a3, %b3 : !i8_3, !i8_1) outs(%out3 : !i32_3)
  %flat3 = memref.collapse_shape %out3 [[0, 1, 2]] : !i32_3 into !i32_1
  call @digest(%flat3) : (!i32_1) -> ()
  memref.dealloc %a3 : !i8_3
  memref.dealloc %b3 : !i8_1
  memref.dealloc %out3 : !i32_3

  %a4 = call @i8_3(%c2, %c13, %c3) : (index, index, index) -> !i8_3
  %b4 = call @i8_1(%c3) : (index) -> !i8_1
  %out4 = call @i32_3(%c2, %c4, %c3) : (index, index, index) -> !i32_3
  linalg.fill ins(%zero : i32) outs(%out4 : !i32_3)
  linalg.pooling_nwc_max_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : vector<1xi64>}
    ins(%a4, %b4 : !i8_3, !i8_1) outs(%out4 : !i32_3)
  %flat4 = memref.collapse_shape %out4 [[0, 1, 2]] : !i32_3 into !i32_1
  call @digest(%flat4) : (!i32_1) -> ()
  memref.dealloc %a4 : !i8_3
  memref.dealloc %b4 : !i8_1
  memref.dealloc %out4 : !i32_3

  %a5 = call @i8_3(%c2, %c13, %c3) : (index, index, index) -> !i8_3
  %b5 = call @i8_1(%c3) : (index) -> !i8_1
  %out5 = call @i32_3(%c2, %c4, %c3) : (index, index, index) -> !i32_3
  linalg.fill ins(%high : i32) outs(%out5 : !i32_3)
  linalg.pooling_nwc_min {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : vector<1xi64>}
    ins(%a5, %b5 : !i8_3, !i8_1) outs(%out5 : !i32_3)
  %flat5 = memref.collapse_shape %out5 [[0, 1, 2]] : !i32_3 into !i32_1
  call @digest(%flat5) : (!i32_1) -> ()
  memref.dealloc %a5 : !i8_3
  memref.dealloc %b5 : !i8_1
  memref.dealloc %out5 : !i32_3

  %a6 = call @i8_3(%c2, %c13, %c3) : (index, index, index) -> !i8_3
  %b6 = call @i8_1(%c3) : (index) -> !i8_1
  %out6 = call @i32_3(%c2, %c4, %c3) : (index, index, index) -> !i32_3
  linalg.fill ins(%high : i32) outs(%out6 : !i32_3)
  linalg.pooling_nwc_min_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : vector<1xi64>}
    ins(%a6, %b6 : !i8_3, !i8_1) outs(%out6 : !i32_3)
  %flat6 = memref.collapse_shape %out6 [[0, 1, 2]] : !i32_3 into !i32_1
  call @digest(%flat6) : (!i32_1) -> ()
  memref.dealloc %a6 : !i8_3
  memref.dealloc %b6 : !i8_1
  memref.dealloc %out6 : !i32_3

  %a7 = call @i8_3(%c2, %c13, %c3) : (index, index, index) -> !i8_3
  %b7 = call @i8_1(%c3) : (index) -> !i8_1
  %out7 = call @i32_3(%c2, %c4, %c3) : (index, index, index) -> !i32_3
  linalg.pooling_nwc_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : vector<1xi64>}
    ins(%a7, %b7 : !i8_3, !i8_1) outs(%out7 : !i32_3)
  %flat7 = memref.collapse_shape %out7 [[0, 1, 2]] : !i32_3 into !i32_1
  call @digest(%flat7) : (!i32_1) -> ()
  memref.dealloc %a7 : !i8_3
  memref.dealloc %b7 : !i8_1
  memref.dealloc %out7 : !i32_3

  %a8 = call @i8_4(%c2, %c3, %c8, %c8) : (index, index, index, index) -> !i8_4
  %b8 = call @i8_2(%c2, %c3) : (index, index) -> !i8_2
  %out8 = call @i32_4(%c2, %c3, %c3, %c4) : (index, index, index, index) -> !i32_4
  linalg.fill ins(%low : i32) outs(%out8 : !i32_4)
  linalg.pooling_nchw_max {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : vector<2xi64>}
    ins(%a8, %b8 : !i8_4, !i8_2) outs(%out8 : !i32_4)
  %flat8 = memref.collapse_shape %out8 [[0, 1, 2, 3]] : !i32_4 into !i32_1
  call @digest(%flat8) : (!i32_1) -> ()
  memref.dealloc %a8 : !i8_4
  memref.dealloc %b8 : !i8_2
  memref.dealloc %out8 : !i32_4

  %a9 = call @i8_4(%c2, %c3, %c8, %c8) : (index, index, index, index) -> !i8_4
  %b9 = call @i8_2(%c2, %c3) : (index, index) -> !i8_2
  %out9 = call @i32_4(%c2, %c3, %c3, %c4) : (index, index, index, index) -> !i32_4
  linalg.pooling_nchw_sum {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : vector<2xi64>}
    ins(%a9, %b9 : !i8_4, !i8_2) outs(%out9 : !i32_4)
  %flat9 = memref.collapse_shape %out9 [[0, 1, 2, 3]] : !i32_4 into !i32_1
  call @digest(%flat9) : (!i32_1) -> ()
  memref.dealloc %a9 : !i8_4
  memref.dealloc %b9 : !i8_2
  memref.dealloc %out9 : !i32_4

  %a10 = call @i8_4(%c2, %c8, %c8, %c3) : (index, index, index, index) -> !i8_4
  %b10 = call @i8_2(%c2, %c3) : (index, index) -> !i8_2
  %out10 = call @i32_4(%c2, %c3, %c4, %c3) : (index, index, index, index) -> !i32_4
  linalg.fill ins(%low : i32) outs(%out10 : !i32_4)
  linalg.pooling_nhwc_max {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : vector<2xi64>}
    ins(%a10, %b10 : !i8_4, !i8_2) outs(%out10 : !i32_4)
  %flat10 = memref.collapse_shape %out10 [[0, 1, 2, 3]] : !i32_4 into !i32_1
  call @digest(%flat10) : (!i32_1) -> ()
  memref.dealloc %a10 : !i8_4
  memref.dealloc %b10 : !i8_2
  memref.dealloc %out10 : !i32_4

  %a11 = call @i8_4(%c2, %c8, %c8, %c3) : (index, index, index, index) -> !i8_4
  %b11 = call @i8_2(%c2, %c3) : (index, index) -> !i8_2
  %out11 = call @i32_4(%c2, %c3, %c4, %c3) : (index, index, index, index) -> !i32_4
  linalg.fill ins(%zero : i32) outs(%out11 : !i32_4)
  linalg.pooling_nhwc_max_unsigned {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : vector<2xi64>}
    ins(%a11, %b11 : !i8_4, !i8_2) outs(%out11 : !i32_4)
  %flat11 = memref.collapse_shape %out11 [[0, 1, 2, 3]] : !i32_4 into !i32_1
  call @digest(%flat11) : (!i32_1) -> ()
  memref.dealloc %a11 : !i8_4
  memref.dealloc %b11 : !i8_2
  memref.dealloc %out11 : !i32_4

  %a12 = call @i8_4(%c2, %c8, %c8, %c3) : (index, index, index, index) -> !i8_4
  %b12 = call @i8_2(%c2, %c3) : (index, index) -> !i8_2
  %out12 = call @i32_4(%c2, %c3, %c4, %c3) : (index, index, index, index) -> !i32_4
  linalg.fill ins(%high : i32) outs(%out12 : !i32_4)
  linalg.pooling_nhwc_min {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : vector<2xi64>}
    ins(%a12, %b12 : !i8_4, !i8_2) outs(%out12 : !i32_4)
  %flat12 = memref.collapse_shape %out12 [[0, 1, 2, 3]] : !i32_4 into !i32_1
  call @digest(%flat12) : (!i32_1) -> ()
  memref.dealloc %a12 : !i8_4
  memref.dealloc %b12 : !i8_2
  memref.dealloc %out12 : !i32_4

  %a13 = call @i8_4(%c2, %c8, %c8, %c3) : (index, index, index, index) -> !i8_4
  %b13 = call @i8_2(%c2, %c3) : (index, index) -> !i8_2
  %out13 = call @i32_4(%c2, %c3, %c4, %c3) : (index, index, index, index) -> !i32_4
  linalg.fill ins(%high : i32) outs(%out13 : !i32_4)
  linalg.pooling_nhwc_min_unsigned {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : vector<2xi64>}
    ins(%a13, %b13 : !i8_4, !i8_2) outs(%out13 : !i32_4)
  %flat13 = memref.collapse_shape %out13 [[0, 1, 2, 3]] : !i32_4 into !i32_1
  call @digest(%flat13) : (!i32_1) -> ()
  memref.dealloc %a13 : !i8_4
  memref.dealloc %b13 : !i8_2
  memref.dealloc %out13 : !i32_4

  %a14 = call @i8_4(%c2, %c8, %c8, %c3) : (index, index, index, index) -> !i8_4
  %b14 = call @i8_2(%c2, %c3) : (index, index) -> !i8_2
  %out14 = call @i32_4(%c2, %c3, %c4, %c3) : (index, index, index, index) -> !i32_4
  linalg.pooling_nhwc_sum {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[3, 2]> : vector<2xi64>}
    ins(%a14, %b14 : !i8_4, !i8_2) outs(%out14 : !i32_4)
  %flat14 = memref.collapse_shape %out14 [[0, 1, 2, 3]] : !i32_4 into !i32_1
  call @digest(%flat14) : (!i32_1) -> ()
  memref.dealloc %a14 : !i8_4
  memref.dealloc %b14 : !i8_2
  memref.dealloc %out14 : !i32_4

  %a15 = call @i8_5(%c2, %c6, %c5, %c12, %c3) : (index, index, index, index, index) -> !i8_5
  %b15 = call @i8_3(%c2, %c2, %c3) : (index, index, index) -> !i8_3
  %out15 = call @i32_5(%c2, %c2, %c3, %c4, %c3) : (index, index, index, index, index) -> !i32_5
  linalg.fill ins(%low : i32) outs(%out15 : !i32_5)
  linalg.pooling_ndhwc_max {strides = dense<[2, 1, 3]> : tensor<3xi64>, dilations = dense<[3, 2, 1]> : vector<3xi64>}
    ins(%a15, %b15 : !i8_5, !i8_3) outs(%out15 : !i32_5)
  %flat15 = memref.collapse_shape %out15 [[0, 1, 2, 3, 4]] : !i32_5 into !i32_1
  call @digest(%flat15) : (!i32_1) -> ()
  memref.dealloc %a15 : !i8_5
  memref.dealloc %b15 : !i8_3
  memref.dealloc %out15 : !i32_5

  %a16 = call @i8_5(%c2, %c6, %c5, %c12, %c3) : (index, index, index, index, index) -> !i8_5
  %b16 = call @i8_3(%c2, %c2, %c3) : (index, index, index) -> !i8_3
  %out16 = call @i32_5(%c2, %c2, %c3, %c4, %c3) : (index, index, index, index, index) -> !i32_5
  linalg.fill ins(%high : i32) outs(%out16 : !i32_5)
  linalg.pooling_ndhwc_min {strides = dense<[2, 1, 3]> : tensor<3xi64>, dilations = dense<[3, 2, 1]> : vector<3xi64>}
    ins(%a16, %b16 : !i8_5, !i8_3) outs(%out16 : !i32_5)
  %flat16 = memref.collapse_shape %out16 [[0, 1, 2, 3, 4]] : !i32_5 into !i32_1
  call @digest(%flat16) : (!i32_1) -> ()
  memref.dealloc %a16 : !i8_5
  memref.dealloc %b16 : !i8_3
  memref.dealloc %out16 : !i32_5

  %a17 = call @i8_5(%c2, %c6, %c5, %c12, %c3) : (index, index, index, index, index) -> !i8_5
  %b17 = call @i8_3(%c2, %c2, %c3) : (index, index, index) -> !i8_3
  %out17 = call @i32_5(%c2, %c2, %c3, %c4, %c3) : (index, index, index, index, index) -> !i32_5
  linalg.pooling_ndhwc_sum {strides = dense<[2, 1, 3]> : tensor<3xi64>, dilations = dense<[3, 2, 1]> : vector<3xi64>}
    ins(%a17, %b17 : !i8_5, !i8_3) outs(%out17 : !i32_5)
  %flat17 = memref.collapse_shape %out17 [[0, 1, 2, 3, 4]] : !i32_5 into !i32_1
  call @digest(%flat17) : (!i32_1) -> ()
  memref.dealloc %a17 : !i8_5
  memref.dealloc %b17 : !i8_3
  memref.dealloc %out17 : !i32_5
  return
}

func.func @i8_1(%d0: index) -> !i8_1 {
  %new = memref.alloc(%d0) : !i8_1
  call @scramble_i8(%new) : (!i8_1) -> ()
  return %new : !i8_1
}

func.func @i8_2(%d0: index, %d1: index) -> !i8_2 {
  %new = memref.alloc(%d0, %d1) : !i8_2
  %flat = memref.collapse_shape %new [[0, 1]] : !i8_2 into !i8_1
  call @scramble_i8(%flat) : (!i8_1) -> ()
  return %new : !i8_2
}

func.func @i8_3(%d0: index, %d1: index, %d2: index) -> !i8_3 {
  %new = memref.alloc(%d0, %d1, %d2) : !i8_3
  %flat = memref.collapse_shape %new [[0, 1, 2]] : !i8_3 into !i8_1
  call @scramble_i8(%flat) : (!i8_1) -> ()
  return %new : !i8_3
}

func.func @i8_4(%d0: index, %d1: index, %d2: index, %d3: index) -> !i8_4 {
  %new = memref.alloc(%d0, %d1, %d2, %d3) : !i8_4
  %flat = memref.collapse_shape %new [[0, 1, 2, 3]] : !i8_4 into !i8_1
  call @scramble_i8(%flat) : (!i8_1) -> ()
  return %new : !i8_4
}

func.func @i8_5(%d0: index, %d1: index, %d2: index, %d3: index, %d4: index) -> !i8_5 {
  %new = memref.alloc(%d0, %d1, %d2, %d3, %d4) : !i8_5
  %flat = memref.collapse_shape %new [[0, 1, 2, 3, 4]] : !i8_5 into !i8_1
  call @scramble_i8(%flat) : (!i8_1) -> ()
  return %new : !i8_5
}

func.func @i32_3(%d0: index, %d1: index, %d2: index) -> !i32_3 {
  %new = memref.alloc(%d0, %d1, %d2) : !i32_3
  %flat = memref.collapse_shape %new [[0, 1, 2]] : !i32_3 into !i32_1
  call @scramble_i32(%flat) : (!i32_1) -> ()
  return %new : !i32_3
}

func.func @i32_4(%d0: index, %d1: index, %d2: index, %d3: index) -> !i32_4 {
  %new = memref.alloc(%d0, %d1, %d2, %d3) : !i32_4
  %flat = memref.collapse_shape %new [[0, 1, 2, 3]] : !i32_4 into !i32_1
  call @scramble_i32(%flat) : (!i32_1) -> ()
  return %new : !i32_4
}

func.func @i32_5(%d0: index, %d1: index, %d2: index, %d3: index, %d4: index) -> !i32_5 {
  %new = memref.alloc(%d0, %d1, %d2, %d3, %d4) : !i32_5
  %flat = memref.collapse_shape %new [[0, 1, 2, 3, 4]] : !i32_5 into !i32_1
  call @scramble_i32(%flat) : (!i32_1) -> ()
  return %new : !i32_5
}

func.func @scramble_i8(%cells: !i8_1) {
  %factor = arith.constant 40503 : index
  %modulus = arith.constant 251 : index
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%cells : !i8_1) {
  ^bb0(%old: i8):
    %i = linalg.index 0 : index
    %square = arith.muli %i, %i : index
    %spread = arith.muli %square, %factor : index
    %moved = arith.addi %spread, %factor : index
    %small = arith.remui %moved, %modulus : index
    %new = arith.index_cast %small : index to i8
    linalg.yield %new : i8
  }
  return
}

func.func @scramble_i32(%cells: !i32_1) {
  %factor = arith.constant 40503 : index
  %modulus = arith.constant 251 : index
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%cells : !i32_1) {
  ^bb0(%old: i32):
    %i = linalg.index 0 : index
    %square = arith.muli %i, %i : index
    %spread = arith.muli %square, %factor : index
    %moved = arith.addi %spread, %factor : index
    %small = arith.remui %moved, %modulus : index
    %new = arith.index_cast %small : index to i32
    linalg.yield %new : i32
  }
  return
}

func.func @digest(%cells: !i32_1) {
  %hash = memref.alloca() : memref<i32>
  %seed = arith.constant 1 : i32
  %factor = arith.constant 31 : i32
  memref.store %seed, %hash[] : memref<i32>
  linalg.reduce ins(%cells : !i32_1) outs(%hash : memref<i32>) dimensions = [0] (%cell: i32, %old: i32) {
    %scaled = arith.muli %old, %factor : i32
    %new = arith.addi %scaled, %cell : i32
    linalg.yield %new : i32
  }
  %result = memref.load %hash[] : memref<i32>
  vector.print %result : i32
  return
}
