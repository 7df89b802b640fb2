// upstream: cannot, because it bufferizes none of `tensor.gather`, `tensor.scatter` and `tensor.bitcast`.

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i32
  %grid = arith.constant dense<[[0, 1, 2], [3, 4, 5]]> : tensor<2x3xi32>

  %points = arith.constant dense<[[1, 2], [0, 1]]> : tensor<2x2xindex>
  %cells = tensor.gather %grid[%points] gather_dims([0, 1]) : (tensor<2x3xi32>, tensor<2x2xindex>) -> tensor<2xi32>
  %0 = vector.transfer_read %cells[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %0 : vector<2xi32>

  %picks = arith.constant dense<[[2], [0]]> : tensor<2x1xi8>
  %open = tensor.cast %picks : tensor<2x1xi8> to tensor<?x1xi8>
  %columns = tensor.gather %grid[%open] gather_dims([1]) unique : (tensor<2x3xi32>, tensor<?x1xi8>) -> tensor<?x2x1xi32>
  %1 = vector.transfer_read %columns[%c0, %c0, %c0], %pad : tensor<?x2x1xi32>, vector<2x2x1xi32>
  vector.print %1 : vector<2x2x1xi32>

  %slices = arith.constant dense<[[10, 11], [20, 21]]> : tensor<2x2xi32>
  %spread = tensor.scatter %slices into %grid[%picks] scatter_dims([1]) unique
    : (tensor<2x2xi32>, tensor<2x3xi32>, tensor<2x1xi8>) -> tensor<2x3xi32>
  %2 = vector.transfer_read %spread[%c0, %c0], %pad : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %2 : vector<2x3xi32>

  %floats = arith.constant dense<[1.0, -2.0]> : tensor<2xf32>
  %bits = tensor.bitcast %floats : tensor<2xf32> to tensor<2xi32>
  %3 = vector.transfer_read %bits[%c0], %pad : tensor<2xi32>, vector<2xi32>
  vector.print %3 : vector<2xi32>
  return
}
