// upstream: cannot, because it bufferizes no `affine.for`, indirect call or reshape to an unranked tensor.

func.func @show(%row: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %lanes = vector.transfer_read %row[%c0], %pad : tensor<4xi32>, vector<4xi32>
  vector.print %lanes : vector<4xi32>
  return
}

func.func @same(%any: tensor<*xi32>) -> tensor<*xi32> {
  return %any : tensor<*xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %ten = arith.constant dense<10> : tensor<1xi32>
  %first = tensor.cast %ten : tensor<1xi32> to tensor<?xi32>
  %poison = ub.poison : tensor<4xi32>
  cf.br ^grow(%first : tensor<?xi32>)
^grow(%row: tensor<?xi32>):
  %twice = arith.addi %row, %row : tensor<?xi32>
  %longer = tensor.concat dim(0) %ten, %twice : (tensor<1xi32>, tensor<?xi32>) -> tensor<?xi32>
  %size = tensor.dim %longer, %c0 : tensor<?xi32>
  %flag = arith.index_cast %size : index to i32
  cf.switch %flag : i32, [default: ^grow(%longer : tensor<?xi32>), 4: ^done, 9: ^never(%poison : tensor<4xi32>)]
^never(%unused: tensor<4xi32>):
  return
^unreached:
  cf.br ^grow(%twice : tensor<?xi32>)
^done:
  %grown = tensor.cast %longer : tensor<?xi32> to tensor<4xi32>
  call @show(%grown) : (tensor<4xi32>) -> ()

  // An unranked argument keeps its strides, and a result is row-major.
  %grid = arith.constant dense<[[0, 1], [2, 3], [4, 5], [6, 7]]> : tensor<4x2xi32>
  %column = tensor.extract_slice %grid[0, 1] [4, 1] [1, 1] : tensor<4x2xi32> to tensor<4xi32>
  %any = tensor.cast %column : tensor<4xi32> to tensor<*xi32>
  %same = func.constant @same : (tensor<*xi32>) -> tensor<*xi32>
  %copy = func.call_indirect %same(%any) : (tensor<*xi32>) -> tensor<*xi32>
  %odd = tensor.cast %copy : tensor<*xi32> to tensor<4xi32>
  call @show(%odd) : (tensor<4xi32>) -> ()

  %sums = affine.for %i = 0 to 4 iter_args(%x = %odd) -> tensor<4xi32> {
    %next = affine.if affine_set<(i) : (i - 2 >= 0)>(%i) -> tensor<4xi32> {
      %sum = arith.addi %x, %odd : tensor<4xi32>
      affine.yield %sum : tensor<4xi32>
    } else {
      affine.yield %x : tensor<4xi32>
    }
    affine.yield %next : tensor<4xi32>
  }
  %lanes = arith.constant dense<[3, 0]> : vector<2xi32>
  %all = arith.constant dense<true> : vector<2xi1>
  %ends = vector.gather %sums[%c0][%lanes], %all, %lanes : tensor<4xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  %spread = vector.scatter %column[%c0][%lanes], %all, %ends : tensor<4xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> -> tensor<4xi32>
  call @show(%spread) : (tensor<4xi32>) -> ()

  %sizes = arith.constant dense<[1, 4, 2]> : tensor<3xi32>
  %list = tensor.cast %sizes : tensor<3xi32> to tensor<?xi32>
  %cube = tensor.reshape %grid(%list) : (tensor<4x2xi32>, tensor<?xi32>) -> tensor<*xi32>
  %rank = tensor.rank %cube : tensor<*xi32>
  %height = tensor.dim %cube, %c1 : tensor<*xi32>
  vector.print %rank : index
  vector.print %height : index

  %cell = tensor.extract_slice %grid[2, 1] [1, 1] [1, 1] : tensor<4x2xi32> to tensor<1x1xi32>
  %point = tensor.collapse_shape %cell [] : tensor<1x1xi32> into tensor<i32>
  %five = tensor.extract %point[] : tensor<i32>
  vector.print %five : i32

  %rows = tensor.extract_slice %grid[1, 0] [2, 2] [1, 1] : tensor<4x2xi32> to tensor<2x2xi32>
  %run = tensor.collapse_shape %rows [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  call @show(%run) : (tensor<4xi32>) -> ()
  return
}
