// What TensorFlow Lite's and PyTorch's TOSA exporters print: constants, shapes, convolutions, rescaling, control flow.

tosa.variable @total = dense<10.0> : tensor<1xf32>

func.func @dense(%x: tensor<?x3xf32>) -> tensor<?x2xf32> {
  %weights = "tosa.const"() <{values = dense<[[[1.0, -1.0], [2.0, 0.0], [3.0, -1.0]]]> : tensor<1x3x2xf32>}> : () -> tensor<1x3x2xf32>
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %batched = tosa.const_shape {values = dense<[1, -1, 3]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %flat = tosa.const_shape {values = dense<[-1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %rows = tosa.reshape %x, %batched : (tensor<?x3xf32>, !tosa.shape<3>) -> tensor<1x?x3xf32>
  %product = tosa.matmul %rows, %weights, %zero, %zero
      : (tensor<1x?x3xf32>, tensor<1x3x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x?x2xf32>
  %clamped = tosa.clamp %product {min_val = -6.0 : f32, max_val = 20.0 : f32} : (tensor<1x?x2xf32>) -> tensor<1x?x2xf32>
  %y = tosa.reshape %clamped, %flat : (tensor<1x?x2xf32>, !tosa.shape<2>) -> tensor<?x2xf32>
  return %y : tensor<?x2xf32>
}

// The sums of 2x2 windows, plus 2, halved.
func.func @quantized(%x: tensor<1x2x3x1xi8>) -> tensor<1x1x2x1xi8> {
  %ones = "tosa.const"() <{values = dense<1> : tensor<1x2x2x1xi8>}> : () -> tensor<1x2x2x1xi8>
  %bias = "tosa.const"() <{values = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %zero8 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero32 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %multiplier = "tosa.const"() <{values = dense<1073741824> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<31> : tensor<1xi8>}> : () -> tensor<1xi8>
  %sums = tosa.conv2d %x, %ones, %bias, %zero8, %zero8
      {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x2x3x1xi8>, tensor<1x2x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x2x1xi32>
  %y = tosa.rescale %sums, %multiplier, %shift, %zero32, %zero8
      {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false}
      : (tensor<1x1x2x1xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x1x2x1xi8>
  return %y : tensor<1x1x2x1xi8>
}

// The least power of two that is at least `%n`, plus one if it is more.
func.func @control(%n: tensor<i32>) -> tensor<i32> {
  %one = "tosa.const"() <{values = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %power = tosa.while_loop (%a = %one) : (tensor<i32>) -> tensor<i32> {
    %is_less = tosa.greater %n, %a : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %is_less : tensor<i1>
  } do {
  ^bb0(%a: tensor<i32>):
    %twice = tosa.add %a, %a : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %twice : tensor<i32>
  }
  %is_more = tosa.greater %power, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %y = tosa.cond_if %is_more : tensor<i1> -> tensor<i32> {
    %next = tosa.add %power, %one : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %next : tensor<i32>
  } else {
    tosa.yield %power : tensor<i32>
  }
  return %y : tensor<i32>
}

func.func @unsigned(%x: tensor<1xui8>) -> tensor<1xf32> {
  %wide = tosa.cast %x : (tensor<1xui8>) -> tensor<1xf32>
  %total = tosa.variable_read @total : tensor<1xf32>
  %y = tosa.add %wide, %total : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  tosa.variable_write @total, %y : tensor<1xf32>
  return %y : tensor<1xf32>
}

func.func @main() -> (tensor<?x2xf32>, tensor<1x1x2x1xi8>, tensor<i32>, tensor<1xf32>) {
  %matrix = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %image = arith.constant dense<[[[[1], [2], [3]], [[4], [5], [6]]]]> : tensor<1x2x3x1xi8>
  %five = arith.constant dense<5> : tensor<i32>
  %pixel = "tosa.const"() <{values = dense<200> : tensor<1xui8>}> : () -> tensor<1xui8>
  %rows = tensor.cast %matrix : tensor<2x3xf32> to tensor<?x3xf32>
  %a = call @dense(%rows) : (tensor<?x3xf32>) -> tensor<?x2xf32>
  %b = call @quantized(%image) : (tensor<1x2x3x1xi8>) -> tensor<1x1x2x1xi8>
  %c = call @control(%five) : (tensor<i32>) -> tensor<i32>
  %d = call @unsigned(%pixel) : (tensor<1xui8>) -> tensor<1xf32>
  return %a, %b, %c, %d : tensor<?x2xf32>, tensor<1x1x2x1xi8>, tensor<i32>, tensor<1xf32>
}
