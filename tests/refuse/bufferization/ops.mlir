func.func @f() {
  %0 = bufferization.alloc_tensor() : tensor<?xf32> // error: needs 1 size
  return
}

// -----

func.func @f(%a: tensor<?xf32>, %n: index) {
  %0 = bufferization.alloc_tensor(%n) copy(%a) : tensor<?xf32> // error: takes no sizes beside `copy`
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  bufferization.dealloc_tensor %m : memref<4xf32> // error: needs a tensor
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<5xf32> // error: needs one shape
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = bufferization.to_buffer %a : tensor<4xf32> to memref<4xi32> // error: needs elements of `f32`
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = bufferization.to_buffer %a : tensor<4xf32> to memref<4xf32, strided<[2]>> // error: unsupported: a new buffer with the layout
  return
}

// -----

func.func @f(%a: tensor<4xf32>, %m: memref<4xf32>) {
  bufferization.materialize_in_destination %a in %m : (tensor<4xf32>, memref<4xf32>) -> () // error: needs `writable`
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = bufferization.materialize_in_destination %a in restrict %a : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> // error: takes no keywords with a tensor
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = bufferization.clone %a : tensor<4xf32> to tensor<4xf32> // error: needs a memref
  return
}

// -----

func.func @f(%m: memref<4xf32>, %c: i1) {
  bufferization.dealloc (%m : memref<4xf32>) if (%c, %c) // error: needs 1 condition, found 2
  return
}
