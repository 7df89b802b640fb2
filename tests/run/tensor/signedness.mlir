// upstream: cannot, because it does not bufferize such a cast

func.func @main() {
  %c1 = arith.constant 1 : index
  %bytes = arith.constant dense<[1, 2, 3, 200, 5]> : tensor<5xui8>
  %odd = tensor.extract_slice %bytes[1] [2] [2] : tensor<5xui8> to tensor<2xui8>
  %signless = builtin.unrealized_conversion_cast %odd : tensor<2xui8> to tensor<2xi8>
  %doubled = arith.addi %signless, %signless : tensor<2xi8>
  %unsigned = builtin.unrealized_conversion_cast %doubled : tensor<2xi8> to tensor<2xui8>
  %before = tensor.extract %signless[%c1] : tensor<2xi8>
  %after = tensor.extract %unsigned[%c1] : tensor<2xui8>
  vector.print %before : i8
  vector.print %after : ui8
  return
}
