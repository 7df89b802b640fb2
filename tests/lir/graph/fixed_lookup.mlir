// No input can make these subscripts wrong, so they get no assert.
// flags: -O0 --header /dev/null
// check-not: the index of a lookup
func.func @resample(%image: tensor<4xf32>) -> tensor<8xf32> {
  %one = arith.constant 1 : i64
  %doubled = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]> : tensor<8xi64>
  %room = tensor.empty() : tensor<8xi64>
  %positions = linalg.map ins(%doubled : tensor<8xi64>) outs(%room : tensor<8xi64>) (%number: i64, %old: i64) {
    %half = arith.shrsi %number, %one : i64
    linalg.yield %half : i64
  }
  %empty = tensor.empty() : tensor<8xf32>
  %result = linalg.map ins(%positions : tensor<8xi64>) outs(%empty : tensor<8xf32>) (%position: i64, %old: f32) {
    %index = arith.index_cast %position : i64 to index
    %cell = tensor.extract %image[%index] : tensor<4xf32>
    linalg.yield %cell : f32
  }
  return %result : tensor<8xf32>
}
