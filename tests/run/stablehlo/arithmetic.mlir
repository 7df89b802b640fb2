// Results that arith leaves undefined, and elements that it lacks.
// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

func.func @main() -> (tensor<5xi8>, tensor<5xi8>, tensor<5xi8>, tensor<5xi8>, tensor<5xi8>, tensor<5xi8>, tensor<5xi8>,
    tensor<5xi8>, tensor<5xi8>, tensor<5xi8>, tensor<3xui8>, tensor<3xui8>, tensor<3xui8>, tensor<3xui8>, tensor<3xi1>,
    tensor<3xui8>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xui8>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>,
    tensor<4xf32>, tensor<4xf32>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<2xcomplex<f32>>, tensor<2xf32>,
    tensor<2xf32>, tensor<2xf32>) {
  %x = stablehlo.constant dense<[7, -7, -128, 5, -1]> : tensor<5xi8>
  %y = stablehlo.constant dense<[2, 0, -1, 8, -3]> : tensor<5xi8>
  %quotient = stablehlo.divide %x, %y : tensor<5xi8>
  %remainder = stablehlo.remainder %x, %y : tensor<5xi8>
  %power = stablehlo.power %x, %y : tensor<5xi8>
  %left = stablehlo.shift_left %x, %y : tensor<5xi8>
  %logical = stablehlo.shift_right_logical %x, %y : tensor<5xi8>
  %right = stablehlo.shift_right_arithmetic %x, %y : tensor<5xi8>
  %size = stablehlo.abs %x : tensor<5xi8>
  %sign = stablehlo.sign %y : tensor<5xi8>
  %zeros = stablehlo.count_leading_zeros %y : tensor<5xi8>
  %ones = stablehlo.popcnt %y : tensor<5xi8>

  %u = stablehlo.constant dense<[200, 3, 255]> : tensor<3xui8>
  %v = stablehlo.constant dense<[7, 0, 129]> : tensor<3xui8>
  %u0 = stablehlo.divide %u, %v : tensor<3xui8>
  %u1 = stablehlo.maximum %u, %v : tensor<3xui8>
  %u2 = stablehlo.negate %u : tensor<3xui8>
  %u3 = chlo.mulhi %u, %v : tensor<3xui8>, tensor<3xui8> -> tensor<3xui8>
  %above = stablehlo.compare GT, %u, %v, UNSIGNED : (tensor<3xui8>, tensor<3xui8>) -> tensor<3xi1>
  %low = stablehlo.constant dense<5> : tensor<ui8>
  %high = stablehlo.constant dense<201> : tensor<ui8>
  %u4 = stablehlo.clamp %low, %u, %high : (tensor<ui8>, tensor<3xui8>, tensor<ui8>) -> tensor<3xui8>

  %p = stablehlo.constant dense<[true, true, false]> : tensor<3xi1>
  %q = stablehlo.not %p : tensor<3xi1>
  %p0 = stablehlo.add %p, %p : tensor<3xi1>
  %p1 = stablehlo.minimum %p, %q : tensor<3xi1>
  %p2 = stablehlo.or %p, %q : tensor<3xi1>
  %p3 = stablehlo.and %p2, %above : tensor<3xi1>
  %p4 = stablehlo.xor %p3, %p : tensor<3xi1>
  %picked = stablehlo.select %p, %u, %v : tensor<3xi1>, tensor<3xui8>

  %f = stablehlo.constant dense<[-2.5, -0.0, 0.5, 0x7FC00000]> : tensor<4xf32>
  %g = stablehlo.constant dense<[-3.0, 0.0, 0.5, 0x7F800000]> : tensor<4xf32>
  %f0 = stablehlo.round_nearest_afz %f : tensor<4xf32>
  %f1 = stablehlo.round_nearest_even %f : tensor<4xf32>
  %f2 = stablehlo.floor %f : tensor<4xf32>
  %f3 = stablehlo.ceil %f : tensor<4xf32>
  %f4 = stablehlo.sign %f : tensor<4xf32>
  %f5 = stablehlo.is_finite %g : (tensor<4xf32>) -> tensor<4xi1>
  %f6 = stablehlo.compare LT, %f, %g, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %f7 = stablehlo.compare NE, %f, %g : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>

  %re = stablehlo.constant dense<[3.0, 3.0]> : tensor<2xf32>
  %im = stablehlo.constant dense<[4.0, -4.0]> : tensor<2xf32>
  %z = stablehlo.complex %re, %im : tensor<2xcomplex<f32>>
  %w = chlo.conj %z : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  %z0 = stablehlo.maximum %z, %w : tensor<2xcomplex<f32>>
  %z1 = stablehlo.multiply %z, %z : tensor<2xcomplex<f32>>
  %z2 = stablehlo.subtract %z1, %w : tensor<2xcomplex<f32>>
  %z3 = stablehlo.real %z2 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %z4 = stablehlo.imag %z2 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %z5 = stablehlo.abs %z : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  return %quotient, %remainder, %power, %left, %logical, %right, %size, %sign, %zeros, %ones, %u0, %u1, %u2, %u3,
    %above, %u4, %p0, %p1, %p4, %picked, %f0, %f1, %f2, %f3, %f4, %f5, %f6, %f7, %z0, %z3, %z4, %z5
    : tensor<5xi8>, tensor<5xi8>, tensor<5xi8>, tensor<5xi8>, tensor<5xi8>, tensor<5xi8>, tensor<5xi8>, tensor<5xi8>,
      tensor<5xi8>, tensor<5xi8>, tensor<3xui8>, tensor<3xui8>, tensor<3xui8>, tensor<3xui8>, tensor<3xi1>,
      tensor<3xui8>, tensor<3xi1>, tensor<3xi1>, tensor<3xi1>, tensor<3xui8>, tensor<4xf32>, tensor<4xf32>,
      tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<2xcomplex<f32>>,
      tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}
