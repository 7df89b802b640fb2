// upstream: cannot, because it lowers neither `INEXACT_ROUND` nor shapes, and gives only `i32`.

func.func private @same(%shape: !tosa.shape<2>) -> !tosa.shape<2> {
  return %shape : !tosa.shape<2>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %half = arith.constant 1073741824 : i32
  %by32 = arith.constant 32 : i8

  // A quarter of 5 is 1, but half of half of it is 2.
  %five = arith.constant 5 : i32
  %once = tosa.apply_scale %five, %half, %by32 {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
  %inexact = tosa.apply_scale %five, %half, %by32 {rounding_mode = INEXACT_ROUND} : (i32, i32, i8) -> i32
  %twice = tosa.apply_scale %five, %half, %by32 {rounding_mode = DOUBLE_ROUND} : (i32, i32, i8) -> i32
  %older = "tosa.apply_scale"(%five, %half, %by32) <{double_round = true}> : (i32, i32, i8) -> i32
  %newer = tosa.apply_scale %five, %half, %by32 rounding_mode<DOUBLE_ROUND> : (i32, i32, i8) -> i32
  %all = vector.from_elements %once, %inexact, %twice, %older, %newer : vector<5xi32>
  vector.print %all : vector<5xi32>

  %long = arith.constant -100000000000000 : i48
  %short = arith.constant 24576 : i16
  %by40 = arith.constant 40 : i8
  %sum = "tosa.apply_scale"(%long, %short, %by40) <{rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>}> : (i48, i16, i8) -> i32
  vector.print %sum : i32

  // Only a shift of over 31 rounds twice.
  %lanes = arith.constant dense<[5, -6, -5, -5]> : vector<4xi32>
  %shifts = arith.constant dense<[32, 32, 32, 31]> : vector<4xi8>
  %scaled = tosa.apply_scale %lanes, %half, %shifts {rounding_mode = DOUBLE_ROUND} : (vector<4xi32>, i32, vector<4xi8>) -> vector<4xi32>
  vector.print %scaled : vector<4xi32>

  %pixels = "tosa.const"() <{values = dense<[[200, 1, 2], [255, 6, 0]]> : tensor<2x3xui8>}> : () -> tensor<2x3xui8>
  %factors = tosa.const values(dense<1073741824> : tensor<2x3xi32>) : () -> tensor<2x3xi32>
  %open = tensor.cast %pixels : tensor<2x3xui8> to tensor<?x3xui8>
  %quarters = tosa.apply_scale %open, %factors, %by32 {rounding_mode = "SINGLE_ROUND"}
      : (tensor<?x3xui8>, tensor<2x3xi32>, i8) -> tensor<2x3xi32>
  %cells = vector.transfer_read %quarters[%c0, %c0], %zero : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %cells : vector<2x3xi32>

  %none = tosa.const_shape {values = dense<> : tensor<0xindex>} : () -> !tosa.shape<0>
  %shape = tosa.const_shape {values = dense<[2, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %passed = call @same(%shape) : (!tosa.shape<2>) -> !tosa.shape<2>
  return
}
