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

// -----

func.func @f(%m: memref<4xf32>, %x: f32) -> tensor<2xf32> {
  %all = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32> // error: that `linalg.fill` may write
  %half = tensor.extract_slice %all[0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %view = memref.cast %m : memref<4xf32> to memref<?xf32>
  linalg.fill ins(%x : f32) outs(%view : memref<?xf32>)
  return %half : tensor<2xf32>
}

// -----

// The next iteration reads what this one writes.
func.func @f(%m: memref<4xf32>, %i: index) {
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32> // error: that `memref.store` may write
  affine.for %j = 0 to 4 {
    %x = tensor.extract %t[%i] : tensor<4xf32>
    memref.store %x, %m[%j] : memref<4xf32>
  }
  return
}

// -----

func.func private @change(memref<4xf32>)

// Only the last tensor is in use across a write of its own memref.
func.func @f(%m: memref<4xf32>, %n: memref<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  affine.for %i = 0 to 4 {
    %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
    %sum = arith.addf %t, %t : tensor<4xf32>
    bufferization.materialize_in_destination %sum in writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  }
  %read = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  linalg.copy ins(%m : memref<4xf32>) outs(%n : memref<4xf32>)
  %clone = bufferization.clone %n : memref<4xf32> to memref<4xf32>
  %kept = bufferization.to_tensor %clone : memref<4xf32> to tensor<4xf32>
  %stale = bufferization.to_tensor %n : memref<4xf32> to tensor<4xf32> // error: that `func.call` may write
  call @change(%n) : (memref<4xf32>) -> ()
  return %read, %kept, %stale : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// -----

func.func @f(%x: tensor<4xf32>, %out: tensor<4xf32>) {
  %0 = bufferization.materialize_in_destination %x in %out // error: unsupported: materializing in an argument
      : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @fill(%x: tensor<4xf32>, %out: tensor<4xf32>) -> tensor<4xf32> {
  %0 = bufferization.materialize_in_destination %x in %out : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

func.func @f(%x: tensor<4xf32>, %m: memref<4xf32>) {
  %out = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %0 = call @fill(%x, %out) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> // error: an argument of this call
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %m: memref<4xf32>, %c: i1) {
  %out = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %other = tensor.empty() : tensor<4xf32>
  %either = arith.select %c, %out, %other : tensor<4xf32> // error: has no memref on this path
  %0 = bufferization.materialize_in_destination %x in %either : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %m: memref<4xf32>, %n: memref<4xf32>, %c: i1) {
  %a = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %b = bufferization.to_tensor %n restrict writable : memref<4xf32> to tensor<4xf32>
  cf.cond_br %c, ^write(%a : tensor<4xf32>), ^write(%b : tensor<4xf32>) // error: to one block in two ways
^write(%either: tensor<4xf32>):
  %0 = bufferization.materialize_in_destination %x in %either : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %m: memref<4x4xf32>) {
  %out = bufferization.to_tensor %m restrict writable : memref<4x4xf32> to tensor<4x4xf32>
  %tile = tensor.extract_slice %out[1, 1] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
  %row = tensor.collapse_shape %tile [[0, 1]] : tensor<2x2xf32> into tensor<4xf32> // error: may have gaps
  %0 = bufferization.materialize_in_destination %x in %row : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}
