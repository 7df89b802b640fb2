func.func @f(%a: tensor<*xf32>) {
  %0 = arith.addf %a, %a : tensor<*xf32> // error: unsupported: `arith.addf` on unranked tensors
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  %0 = builtin.unrealized_conversion_cast %a : tensor<4xf32> to memref<4xf32> // error: unsupported: a cast of a tensor
  return
}

// -----

#sparse = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
func.func private @f(tensor<4xf32, #sparse>) // error: unsupported: a sparse tensor

// -----

func.func @f(%a: tensor<4xf32>, %i: index) {
  %0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%a) -> tensor<4xf32> {
    scf.reduce(%a : tensor<4xf32>) { // error: unsupported: a tensor in `scf.reduce`
    ^bb0(%x: tensor<4xf32>, %y: tensor<4xf32>):
      scf.reduce.return %x : tensor<4xf32>
    }
  }
  return
}

// -----

func.func @f() {
  %0 = arith.constant dense_resource<weights> : tensor<4xf32> // error: needs the resource `weights`
  return
}
