// CHLO's ops that broadcast: a column with a row.
// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

!column = tensor<2x1xi32>
!row = tensor<2xi32>
!grid = tensor<2x2xi32>
!floats = tensor<2xf32>

func.func @main() -> (!grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid,
    !grid, !grid, tensor<2xcomplex<f32>>, !floats, !floats, !floats, !floats) {
  %x = chlo.constant dense<[[7], [-12]]> : !column
  %y = chlo.constant dense<[2, 3]> : !row
  %add = chlo.broadcast_add %x, %y : (!column, !row) -> !grid
  %subtract = chlo.broadcast_subtract %x, %y : (!column, !row) -> !grid
  %multiply = chlo.broadcast_multiply %x, %y : (!column, !row) -> !grid
  %divide = chlo.broadcast_divide %x, %y : (!column, !row) -> !grid
  %remainder = chlo.broadcast_remainder %x, %y : (!column, !row) -> !grid
  %power = chlo.broadcast_power %x, %y : (!column, !row) -> !grid
  %maximum = chlo.broadcast_maximum %x, %y : (!column, !row) -> !grid
  %minimum = chlo.broadcast_minimum %x, %y : (!column, !row) -> !grid
  %and = chlo.broadcast_and %x, %y : (!column, !row) -> !grid
  %or = chlo.broadcast_or %x, %y : (!column, !row) -> !grid
  %xor = chlo.broadcast_xor %x, %y : (!column, !row) -> !grid
  %shift_left = chlo.broadcast_shift_left %x, %y : (!column, !row) -> !grid
  %shift_right_logical = chlo.broadcast_shift_right_logical %x, %y : (!column, !row) -> !grid
  %shift_right_arithmetic = chlo.broadcast_shift_right_arithmetic %x, %y : (!column, !row) -> !grid
  %down = chlo.broadcast_add %add, %y {broadcast_dimensions = array<i64: 0>} : (!grid, !row) -> !grid
  %less = chlo.broadcast_compare %x, %y {comparison_direction = #chlo<comparison_direction LT>}
    : (!column, !row) -> tensor<2x2xi1>
  %select = chlo.broadcast_select %less, %x, %y : (tensor<2x2xi1>, !column, !row) -> !grid

  %f = chlo.constant dense<2.0> : tensor<f32>
  %g = chlo.constant dense<[2.0, 4.0]> : !floats
  %complex = chlo.broadcast_complex %f, %g : (tensor<f32>, !floats) -> tensor<2xcomplex<f32>>
  %atan2 = chlo.broadcast_atan2 %f, %g : (tensor<f32>, !floats) -> !floats
  %next_after = chlo.broadcast_next_after %f, %g : (tensor<f32>, !floats) -> !floats
  %zeta = chlo.broadcast_zeta %f, %g : (tensor<f32>, !floats) -> !floats
  %polygamma = chlo.broadcast_polygamma %f, %g : (tensor<f32>, !floats) -> !floats
  return %add, %subtract, %multiply, %divide, %remainder, %power, %maximum, %minimum, %and, %or, %xor, %shift_left,
    %shift_right_logical, %shift_right_arithmetic, %down, %select, %complex, %atan2, %next_after, %zeta, %polygamma
    : !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid, !grid,
      tensor<2xcomplex<f32>>, !floats, !floats, !floats, !floats
}
