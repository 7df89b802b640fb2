func.func @show(%row: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %lanes = vector.transfer_read %row[%c0], %pad : tensor<4xi32>, vector<4xi32>
  vector.print %lanes : vector<4xi32>
  return
}

func.func @pair(%a: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %twice = arith.addi %a, %a : tensor<4xi32>
  return %a, %twice : tensor<4xi32>, tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %seven = arith.constant 7 : i32
  %a = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>

  %r:2 = call @pair(%a) : (tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  %marked = tensor.insert %seven into %r#1[%c0] : tensor<4xi32>
  call @show(%marked) : (tensor<4xi32>) -> ()
  call @show(%r#1) : (tensor<4xi32>) -> ()

  %fibonacci:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %a, %y = %marked) -> (tensor<4xi32>, tensor<4xi32>) {
    %sum = arith.addi %x, %y : tensor<4xi32>
    scf.yield %y, %sum : tensor<4xi32>, tensor<4xi32>
  }
  call @show(%fibonacci#0) : (tensor<4xi32>) -> ()
  call @show(%fibonacci#1) : (tensor<4xi32>) -> ()

  // The body reads the tensor that the loop starts from.
  %reversed = scf.for %i = %c0 to %c4 step %c1 iter_args(%x = %r#0) -> tensor<4xi32> {
    %j = arith.subi %c3, %i : index
    %element = tensor.extract %r#0[%j] : tensor<4xi32>
    %next = tensor.insert %element into %x[%i] : tensor<4xi32>
    scf.yield %next : tensor<4xi32>
  }
  call @show(%reversed) : (tensor<4xi32>) -> ()

  %doubled = scf.while (%x = %reversed) : (tensor<4xi32>) -> tensor<4xi32> {
    %last = tensor.extract %x[%c3] : tensor<4xi32>
    %is_small = arith.cmpi slt, %last, %seven : i32
    scf.condition(%is_small) %x : tensor<4xi32>
  } do {
  ^bb0(%x: tensor<4xi32>):
    %next = arith.addi %x, %x : tensor<4xi32>
    scf.yield %next : tensor<4xi32>
  }
  %switched = scf.index_switch %c1 -> tensor<4xi32>
  case 1 {
    %next = tensor.insert %seven into %doubled[%c1] : tensor<4xi32>
    scf.yield %next : tensor<4xi32>
  }
  default {
    scf.yield %a : tensor<4xi32>
  }
  call @show(%switched) : (tensor<4xi32>) -> ()

  %squares = scf.forall (%i) = (0) to (4) step (2) shared_outs(%out = %switched) -> tensor<4xi32> {
    %tile = tensor.extract_slice %out[%i] [2] [1] : tensor<4xi32> to tensor<2xi32>
    %square = arith.muli %tile, %tile : tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %square into %out[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
    }
  }
  %same = scf.forall (%i) in (2) shared_outs(%out = %squares) -> tensor<4xi32> {
  }
  call @show(%same) : (tensor<4xi32>) -> ()
  return
}
