// The last tiles reach beyond the image.
// flags: --fast-math
func.func @convolved(%x: tensor<1x16x17x32xf32>) -> tensor<1x14x15x32xf32> attributes {no_inline} {
  %one = arith.constant 1.0 : f32
  %weights = arith.constant dense<2.0> : tensor<3x3x32x32xf32>
  %start = tensor.splat %one : tensor<1x14x15x32xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%x, %weights : tensor<1x16x17x32xf32>, tensor<3x3x32x32xf32>)
      outs(%start : tensor<1x14x15x32xf32>) -> tensor<1x14x15x32xf32>
  return %y : tensor<1x14x15x32xf32>
}

func.func @main() {
  %count = arith.constant 8704 : index
  %numbers = call @numbers(%count) : (index) -> tensor<?xf32>
  %shape = arith.constant dense<[1, 16, 17, 32]> : tensor<4xindex>
  %x = tensor.reshape %numbers(%shape) : (tensor<?xf32>, tensor<4xindex>) -> tensor<1x16x17x32xf32>
  %y = call @convolved(%x) : (tensor<1x16x17x32xf32>) -> tensor<1x14x15x32xf32>
  %length = arith.constant dense<6720> : tensor<1xindex>
  %row = tensor.reshape %y(%length) : (tensor<1x14x15x32xf32>, tensor<1xindex>) -> tensor<?xf32>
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
