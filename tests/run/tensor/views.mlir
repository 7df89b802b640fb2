func.func private @printMemrefI32(tensor<*xi32>)

func.func @show(%matrix: tensor<?x?xi32>) {
  %unranked = tensor.cast %matrix : tensor<?x?xi32> to tensor<*xi32>
  call @printMemrefI32(%unranked) : (tensor<*xi32>) -> ()
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %grid = arith.constant dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]> : tensor<3x4xi32>

  %corners = tensor.extract_slice %grid[0, %c1] [%c2, %c2] [2, %c2] : tensor<3x4xi32> to tensor<?x?xi32>
  call @show(%corners) : (tensor<?x?xi32>) -> ()

  // The cells of these have gaps.
  %flat = tensor.collapse_shape %corners [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
  %row = tensor.expand_shape %flat [[0, 1]] output_shape [1, %c4] : tensor<?xi32> into tensor<1x?xi32>
  %0 = tensor.cast %row : tensor<1x?xi32> to tensor<?x?xi32>
  call @show(%0) : (tensor<?x?xi32>) -> ()

  %column = tensor.extract_slice %grid[0, 3] [3, 1] [1, 1] : tensor<3x4xi32> to tensor<3xi32>
  %moved = tensor.insert_slice %column into %grid[1, 0] [1, 3] [1, 1] : tensor<3xi32> into tensor<3x4xi32>
  // Source and destination overlap.
  %left = tensor.extract_slice %moved[0, 0] [3, 3] [1, 1] : tensor<3x4xi32> to tensor<3x3xi32>
  %shifted = tensor.insert_slice %left into %moved[0, 1] [3, 3] [1, 1] : tensor<3x3xi32> into tensor<3x4xi32>
  %shape = tensor.from_elements %c2, %c4 : tensor<2xindex>
  %top = tensor.extract_slice %shifted[0, 0] [2, 4] [1, 1] : tensor<3x4xi32> to tensor<2x4xi32>
  %2 = tensor.reshape %top(%shape) : (tensor<2x4xi32>, tensor<2xindex>) -> tensor<?x?xi32>
  call @show(%2) : (tensor<?x?xi32>) -> ()
  return
}
