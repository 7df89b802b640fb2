// Between these convolutions the channels lie last, also through padding, a slice and a concatenation.
// So the result is transposed where it is returned.
// remark: 24:3: remark:
func.func @layers(%x: tensor<1x16x5xf32>) -> tensor<1x16x7xf32> attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  %weights = arith.constant dense<1.0> : tensor<16x16x2xf32>
  %bias = arith.constant dense<[0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.]> : tensor<16xf32>
  %short = tensor.empty() : tensor<1x16x4xf32>
  %biases = linalg.broadcast ins(%bias : tensor<16xf32>) outs(%short : tensor<1x16x4xf32>) dimensions = [0, 2]
  %a = linalg.conv_1d_ncw_fcw ins(%x, %weights : tensor<1x16x5xf32>, tensor<16x16x2xf32>)
      outs(%biases : tensor<1x16x4xf32>) -> tensor<1x16x4xf32>
  %padded = tensor.pad %a low[0, 0, 1] high[0, 0, 0] {
  ^bb0(%image: index, %channel: index, %position: index):
    tensor.yield %zero : f32
  } : tensor<1x16x4xf32> to tensor<1x16x5xf32>
  %b = linalg.conv_1d_ncw_fcw ins(%padded, %weights : tensor<1x16x5xf32>, tensor<16x16x2xf32>)
      outs(%biases : tensor<1x16x4xf32>) -> tensor<1x16x4xf32>
  %end = tensor.extract_slice %padded[0, 0, 1] [1, 16, 4] [1, 1, 1] : tensor<1x16x5xf32> to tensor<1x16x4xf32>
  %both = tensor.concat dim(2) %b, %end : (tensor<1x16x4xf32>, tensor<1x16x4xf32>) -> tensor<1x16x8xf32>
  %long = tensor.empty() : tensor<1x16x7xf32>
  %start = linalg.broadcast ins(%bias : tensor<16xf32>) outs(%long : tensor<1x16x7xf32>) dimensions = [0, 2]
  %y = linalg.conv_1d_ncw_fcw ins(%both, %weights : tensor<1x16x8xf32>, tensor<16x16x2xf32>)
      outs(%start : tensor<1x16x7xf32>) -> tensor<1x16x7xf32>
  return %y : tensor<1x16x7xf32>
}

func.func @main() {
  %count = arith.constant 80 : index
  %numbers = call @numbers(%count) : (index) -> tensor<?xf32>
  %shape = arith.constant dense<[1, 16, 5]> : tensor<3xindex>
  %x = tensor.reshape %numbers(%shape) : (tensor<?xf32>, tensor<3xindex>) -> tensor<1x16x5xf32>
  %y = call @layers(%x) : (tensor<1x16x5xf32>) -> tensor<1x16x7xf32>
  %length = arith.constant dense<112> : tensor<1xindex>
  %row = tensor.reshape %y(%length) : (tensor<1x16x7xf32>, tensor<1xindex>) -> tensor<?xf32>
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
