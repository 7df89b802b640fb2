func.func @f(%a: tensor<f32>) {
  %0 = stablehlo.while(%x = %a) : tensor<f32> // error: needs `tensor<i1>` as condition 0
    cond { stablehlo.return %x : tensor<f32> } do { stablehlo.return %x : tensor<f32> }
  return
}

// -----

func.func @f(%i: tensor<i32>) {
  %0 = "stablehlo.case"(%i) ({ stablehlo.return }) : (tensor<i32>) -> tensor<f32> // error: needs 1 returned value, found 0
  return
}

// -----

func.func @f(%a: tuple<tensor<f32>>) {
  %0 = stablehlo.get_tuple_element %a[1] : (tuple<tensor<f32>>) -> tensor<f32> // error: needs an `index` below 1
  return
}

// -----

func.func @f(%a: tensor<f32>) {
  %0 = stablehlo.composite "my.op" %a {decomposition = @g} : (tensor<f32>) -> tensor<f32> // error: `@g`, which is not defined
  return
}

// -----

func.func @f() -> tensor<f32> {
  stablehlo.return // error: needs 1 operand, found 0
}
