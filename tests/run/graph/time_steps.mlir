// The products of steps 1, 3, 5, 7 and 9 are made together, before the loop.
// remark: 12:11: remark: kept cells in registers
func.func @recurrent(%x: tensor<10x32xf32>) -> tensor<1x64xf32> attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c10 = arith.constant 10 : index
  %count = arith.constant 2048 : index
  %zeros = arith.constant dense<0.0> : tensor<1x64xf32>
  %numbers = call @numbers(%count) : (index) -> tensor<?xf32>
  %shape = arith.constant dense<[32, 64]> : tensor<2xindex>
  %weights = tensor.reshape %numbers(%shape) : (tensor<?xf32>, tensor<2xindex>) -> tensor<32x64xf32>
  %last = scf.for %step = %c1 to %c10 step %c2 iter_args(%state = %zeros) -> tensor<1x64xf32> {
    %input = tensor.extract_slice %x[%step, 0] [1, 32] [1, 1] : tensor<10x32xf32> to tensor<1x32xf32>
    %product = linalg.matmul ins(%input, %weights : tensor<1x32xf32>, tensor<32x64xf32>)
        outs(%zeros : tensor<1x64xf32>) -> tensor<1x64xf32>
    %twice = arith.addf %state, %state : tensor<1x64xf32>
    %next = arith.subf %product, %twice : tensor<1x64xf32>
    scf.yield %next : tensor<1x64xf32>
  }
  return %last : tensor<1x64xf32>
}

func.func @main() {
  %count = arith.constant 320 : index
  %numbers = call @numbers(%count) : (index) -> tensor<?xf32>
  %shape = arith.constant dense<[10, 32]> : tensor<2xindex>
  %x = tensor.reshape %numbers(%shape) : (tensor<?xf32>, tensor<2xindex>) -> tensor<10x32xf32>
  %y = call @recurrent(%x) : (tensor<10x32xf32>) -> tensor<1x64xf32>
  %length = arith.constant dense<64> : tensor<1xindex>
  %row = tensor.reshape %y(%length) : (tensor<1x64xf32>, tensor<1xindex>) -> tensor<?xf32>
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
