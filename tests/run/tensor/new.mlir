func.func private @printMemrefI32(tensor<*xi32>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %nine = arith.constant 9 : i32

  %empty = tensor.empty(%c2) : tensor<3x?xi32>
  %columns = tensor.dim %empty, %c1 : tensor<3x?xi32>
  %rank = tensor.rank %empty : tensor<3x?xi32>
  vector.print %columns : index
  vector.print %rank : index

  %scalar = tensor.from_elements %nine : tensor<i32>
  %changed = tensor.insert %two into %scalar[] : tensor<i32>
  %old = tensor.extract %scalar[] : tensor<i32>
  %new = tensor.extract %changed[] : tensor<i32>
  vector.print %old : i32
  vector.print %new : i32

  %listed = tensor.from_elements %one, %two, %nine, %two, %nine, %one : tensor<2x3xi32>
  %splat = tensor.splat %nine[%c2] : tensor<?x1xi32>
  %generated = tensor.generate %c2 {
  ^bb0(%i: index, %j: index):
    %mirrored = tensor.extract %listed[%j, %i] : tensor<2x3xi32>
    %negated = arith.subi %one, %mirrored : i32
    tensor.yield %negated : i32
  } : tensor<2x?xi32>
  %none = tensor.empty() : tensor<2x0xi32>
  %joined = tensor.concat dim(1) %listed, %splat, %none, %generated
    : (tensor<2x3xi32>, tensor<?x1xi32>, tensor<2x0xi32>, tensor<2x?xi32>) -> tensor<2x?xi32>
  %0 = tensor.cast %joined : tensor<2x?xi32> to tensor<*xi32>
  call @printMemrefI32(%0) : (tensor<*xi32>) -> ()

  %padded = tensor.pad %listed nofold low[%c1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    %column = arith.index_cast %j : index to i32
    tensor.yield %column : i32
  } : tensor<2x3xi32> to tensor<?x5xi32>
  %1 = tensor.cast %padded : tensor<?x5xi32> to tensor<*xi32>
  call @printMemrefI32(%1) : (tensor<*xi32>) -> ()

  %pairs = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %pair = tensor.extract %pairs[%c1] : tensor<2xcomplex<f32>>
  %imaginary = complex.im %pair : complex<f32>
  vector.print %imaginary : f32

  %flags = arith.constant dense<[true, false, true]> : tensor<3xi1>
  %flag = tensor.extract %flags[%c1] : tensor<3xi1>
  vector.print %flag : i1

  %weights = arith.constant dense_resource<weights> : tensor<2xi32>
  %2 = tensor.cast %weights : tensor<2xi32> to tensor<*xi32>
  call @printMemrefI32(%2) : (tensor<*xi32>) -> ()
  return
}

{-#
  dialect_resources: { builtin: { weights: "0x040000000700000000010000" } }
#-}
