// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

func.func @main() -> (tensor<4xi8>, tensor<i32>, tensor<2xi8>, tensor<2xi8>, tensor<2x4xi8>, tensor<2x2xi8>,
    tensor<2x4xi8>, tensor<4xi64>) {
  %x = stablehlo.constant dense<[[3, 9, 9, 1], [120, 100, -5, 7]]> : tensor<2x4xi8>
  %zero = stablehlo.constant dense<0> : tensor<i8>
  %least = stablehlo.constant dense<-128> : tensor<i8>
  %columns = stablehlo.reduce(%x init: %least) applies stablehlo.maximum across dimensions = [0]
    : (tensor<2x4xi8>, tensor<i8>) -> tensor<4xi8>
  %wide = stablehlo.reduce(%x init: %zero) across dimensions = [1, 0] : (tensor<2x4xi8>, tensor<i8>) -> tensor<i32>
    reducer(%a: tensor<i32>, %b: tensor<i32>) {
      %sum = stablehlo.add %a, %b : tensor<i32>
      stablehlo.return %sum : tensor<i32>
    }
  %positions = stablehlo.iota dim = 1 : tensor<2x4xi8>
  %best:2 = stablehlo.reduce(%x init: %least), (%positions init: %zero) across dimensions = [1]
    : (tensor<2x4xi8>, tensor<2x4xi8>, tensor<i8>, tensor<i8>) -> (tensor<2xi8>, tensor<2xi8>)
    reducer(%a: tensor<i8>, %b: tensor<i8>) (%i: tensor<i8>, %j: tensor<i8>) {
      %stays = stablehlo.compare GE, %a, %b : (tensor<i8>, tensor<i8>) -> tensor<i1>
      %value = stablehlo.select %stays, %a, %b : tensor<i1>, tensor<i8>
      %position = stablehlo.select %stays, %i, %j : tensor<i1>, tensor<i8>
      stablehlo.return %value, %position : tensor<i8>, tensor<i8>
    }
  %mapped = "stablehlo.map"(%x, %positions) ({
    ^bb0(%a: tensor<i8>, %b: tensor<i8>):
      %difference = stablehlo.subtract %a, %b : tensor<i8>
      stablehlo.return %difference : tensor<i8>
    }) {dimensions = array<i64: 0, 1>} : (tensor<2x4xi8>, tensor<2x4xi8>) -> tensor<2x4xi8>

  %pooled = "stablehlo.reduce_window"(%x, %least) <{
      window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 1, 2>, base_dilations = array<i64: 2, 1>,
      window_dilations = array<i64: 1, 2>, padding = dense<[[0, 0], [1, 0]]> : tensor<2x2xi64>}> ({
    ^bb0(%a: tensor<i8>, %b: tensor<i8>):
      %greater = stablehlo.maximum %a, %b : tensor<i8>
      stablehlo.return %greater : tensor<i8>
    }) : (tensor<2x4xi8>, tensor<i8>) -> tensor<2x2xi8>
  %gradient = "stablehlo.select_and_scatter"(%x, %positions, %zero) <{
      window_dimensions = array<i64: 1, 3>, padding = dense<[[0, 0], [1, 1]]> : tensor<2x2xi64>}> ({
    ^bb0(%a: tensor<i8>, %b: tensor<i8>):
      %stays = stablehlo.compare GE, %a, %b : (tensor<i8>, tensor<i8>) -> tensor<i1>
      stablehlo.return %stays : tensor<i1>
    }, {
    ^bb0(%a: tensor<i8>, %b: tensor<i8>):
      %sum = stablehlo.add %a, %b : tensor<i8>
      stablehlo.return %sum : tensor<i8>
    }) : (tensor<2x4xi8>, tensor<2x4xi8>, tensor<i8>) -> tensor<2x4xi8>

  // As a plain window, this sum from the end would take minutes.
  %long = stablehlo.iota dim = 0 : tensor<1000000xi64>
  %none = stablehlo.constant dense<0> : tensor<i64>
  %running = "stablehlo.reduce_window"(%long, %none) <{
      window_dimensions = array<i64: 1000000>, padding = dense<[[0, 999999]]> : tensor<1x2xi64>}> ({
    ^bb0(%a: tensor<i64>, %b: tensor<i64>):
      %sum = stablehlo.add %a, %b : tensor<i64>
      stablehlo.return %sum : tensor<i64>
    }) : (tensor<1000000xi64>, tensor<i64>) -> tensor<1000000xi64>
  %samples = stablehlo.slice %running [0:1000000:333333] : (tensor<1000000xi64>) -> tensor<4xi64>
  return %columns, %wide, %best#0, %best#1, %mapped, %pooled, %gradient, %samples
    : tensor<4xi8>, tensor<i32>, tensor<2xi8>, tensor<2xi8>, tensor<2x4xi8>, tensor<2x2xi8>, tensor<2x4xi8>,
      tensor<4xi64>
}
