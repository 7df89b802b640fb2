// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

!matrix = tensor<3x3xf32>
!complex = tensor<2x2xcomplex<f32>>

func.func @main() -> (!matrix, !matrix, !complex, !matrix, tensor<i32>, !matrix, tensor<2x2x2xf32>, tensor<2x2xi32>,
    tensor<2xi32>) {
  %a = stablehlo.constant dense<[[4.0, 2.0, -8.0], [2.0, 2.0, -1.0], [-8.0, -1.0, 41.0]]> : !matrix
  %lower = stablehlo.cholesky %a, lower = true : !matrix
  %upper = "stablehlo.triangular_solve"(%lower, %a)
    {left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>}
    : (!matrix, !matrix) -> !matrix
  %z = stablehlo.constant dense<[[(9.0, 9.0), (1.0, 2.0)], [(7.0, 7.0), (9.0, 9.0)]]> : !complex
  %adjoint = "stablehlo.triangular_solve"(%z, %z)
    {left_side = false, lower = false, unit_diagonal = true, transpose_a = #stablehlo<transpose ADJOINT>}
    : (!complex, !complex) -> !complex

  %factor:2 = stablehlo.custom_call @lapack_spotrf_ffi(%a) {mhlo.backend_config = {uplo = 85 : ui8}}
    : (!matrix) -> (!matrix, tensor<i32>)
  %solved = stablehlo.custom_call @lapack_strsm_ffi(%factor#0, %a)
    {mhlo.backend_config = {diag = 78 : ui8, side = 82 : ui8, trans_x = 78 : ui8, uplo = 85 : ui8}}
    : (!matrix, !matrix) -> !matrix
  // The second is singular.
  %batch = stablehlo.constant dense<[[[1.0, 3.0], [2.0, 4.0]], [[4.0, 2.0], [2.0, 1.0]]]> : tensor<2x2x2xf32>
  %lu:3 = stablehlo.custom_call @lapack_sgetrf_ffi(%batch)
    : (tensor<2x2x2xf32>) -> (tensor<2x2x2xf32>, tensor<2x2xi32>, tensor<2xi32>)
  return %lower, %upper, %adjoint, %factor#0, %factor#1, %solved, %lu#0, %lu#1, %lu#2
    : !matrix, !matrix, !complex, !matrix, tensor<i32>, !matrix, tensor<2x2x2xf32>, tensor<2x2xi32>, tensor<2xi32>
}
