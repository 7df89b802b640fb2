// The zeros between the image's cells are not multiplied: each of two phases has two of the four taps.
// flags: --fast-math
func.func @upsampled(%x: tensor<1x2x20xf32>) -> tensor<1x2x40xf32> attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  %weights = arith.constant dense<[[[1.0, 2.0, 3.0, 4.0], [-5.0, 6.0, -7.0, 8.0]],
                                   [[9.0, -1.0, 0.0, 2.0], [3.0, 5.0, 7.0, -4.0]]]> : tensor<2x2x4xf32>
  %zeros = tensor.splat %zero : tensor<1x2x43xf32>
  %spread = tensor.insert_slice %x into %zeros[0, 0, 2] [1, 2, 20] [1, 1, 2] : tensor<1x2x20xf32> into tensor<1x2x43xf32>
  %start = tensor.splat %zero : tensor<1x2x40xf32>
  %y = linalg.conv_1d_ncw_fcw ins(%spread, %weights : tensor<1x2x43xf32>, tensor<2x2x4xf32>)
      outs(%start : tensor<1x2x40xf32>) -> tensor<1x2x40xf32>
  return %y : tensor<1x2x40xf32>
}

func.func @main() {
  %count = arith.constant 40 : index
  %numbers = call @numbers(%count) : (index) -> tensor<?xf32>
  %shape = arith.constant dense<[1, 2, 20]> : tensor<3xindex>
  %x = tensor.reshape %numbers(%shape) : (tensor<?xf32>, tensor<3xindex>) -> tensor<1x2x20xf32>
  %y = call @upsampled(%x) : (tensor<1x2x20xf32>) -> tensor<1x2x40xf32>
  %length = arith.constant dense<80> : tensor<1xindex>
  %row = tensor.reshape %y(%length) : (tensor<1x2x40xf32>, tensor<1xindex>) -> tensor<?xf32>
  call @print(%row) : (tensor<?xf32>) -> ()
  return
}

// Whole numbers from -3 to 3, whose sums are exact in any order.
func.func @numbers(%count: index) -> tensor<?xf32> {
  %three = arith.constant 3 : index
  %numbers = tensor.generate %count {
  ^bb0(%i: index):
    %mixed = affine.apply affine_map<(i) -> ((i * 5 + i floordiv 11) mod 7)>(%i)
    %centred = arith.subi %mixed, %three : index
    %whole = arith.index_cast %centred : index to i32
    %number = arith.sitofp %whole : i32 to f32
    tensor.yield %number : f32
  } : tensor<?xf32>
  return %numbers : tensor<?xf32>
}

// A hash of the nearest whole numbers.
func.func @print(%row: tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = arith.constant 0 : i32
  %factor = arith.constant 31 : i32
  %count = tensor.dim %row, %c0 : tensor<?xf32>
  %hash = scf.for %i = %c0 to %count step %c1 iter_args(%state = %first) -> i32 {
    %cell = tensor.extract %row[%i] : tensor<?xf32>
    %rounded = math.roundeven %cell : f32
    %whole = arith.fptosi %rounded : f32 to i32
    %shifted = arith.muli %state, %factor : i32
    %next = arith.addi %shifted, %whole : i32
    scf.yield %next : i32
  }
  vector.print %hash : i32
  return
}
