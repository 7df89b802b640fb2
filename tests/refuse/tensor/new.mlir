func.func @f() {
  %0 = tensor.empty() : tensor<?xf32> // error: needs 1 size, found 0
  return
}

// -----

func.func @f() {
  %0 = tensor.empty() : memref<4xf32> // error: needs a tensor
  return
}

// -----

func.func @f() {
  %0 = tensor.empty() : tensor<*xf32> // error: needs a ranked tensor
  return
}

// -----

func.func @f(%x: f32, %n: index) {
  %0 = tensor.splat %x[%n] : tensor<4xf32> // error: needs 0 sizes, found 1
  return
}

// -----

func.func @f(%x: f32) {
  %0 = tensor.from_elements %x, %x : tensor<4xf32> // error: needs 4 elements, found 2
  return
}

// -----

func.func @f(%x: f32) {
  %0 = "tensor.from_elements"(%x) : (f32) -> tensor<?xf32> // error: needs a static shape
  return
}

// -----

func.func @f(%x: f32) {
  %0 = tensor.generate { // error: needs 2 block arguments
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: f32) {
  %0 = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %x : f32 // error: needs `i32` as operand 0
  } : tensor<4xi32>
  return
}

// -----

func.func @f(%x: f32) {
  scf.execute_region {
    tensor.yield %x : f32 // error: belongs directly in `tensor.generate`
  }
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %x: f32) {
  %0 = tensor.pad %a low[1] high[2] { // error: needs size 7 in dimension 0
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<6xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %x: f32) {
  %0 = tensor.pad %a low[-2] high[0] { // error: size 2 in dimension 0
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = tensor.concat dim(1) %a, %a : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32> // error: needs a `dim` below 1
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = tensor.concat dim(0) %a, %a : (tensor<4xf32>, tensor<4xf32>) -> tensor<7xf32> // error: needs size 8 in dimension 0
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  %0 = tensor.concat dim(0) %a, %a : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x4xf32> // error: differ only in dimension 0
  return
}
