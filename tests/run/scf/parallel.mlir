func.func private @sums(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %none = arith.constant dense<0.5> : vector<2xf32>
  %r:2 = scf.parallel (%i, %j) = (%c0, %c1) to (%n, %n) step (%c1, %c2) init (%c1, %none) -> (index, vector<2xf32>) {
    %product = arith.muli %i, %j : index
    %pair = arith.constant dense<[1.0, 2.0]> : vector<2xf32>
    scf.reduce(%product, %pair : index, vector<2xf32>) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }, {
    ^bb0(%a: vector<2xf32>, %b: vector<2xf32>):
      %sum = arith.addf %a, %b : vector<2xf32>
      scf.reduce.return %sum : vector<2xf32>
    }
  }
  vector.print %r#0 : index
  vector.print %r#1 : vector<2xf32>
  return
}

func.func private @points(%n: index) {
  scf.forall (%i, %j) in (2, %n) {
    %point = affine.apply affine_map<(i, j) -> (10 * i + j)>(%i, %j)
    vector.print %point : index punctuation <comma>
  }
  scf.forall (%i) = (%n) to (11) step (4) {
    vector.print %i : index punctuation <comma>
    scf.forall.in_parallel {
    }
  }
  vector.print
  return
}

func.func @main() {
  %0 = arith.constant 5 : index
  call @sums(%0) : (index) -> ()
  %1 = arith.constant 3 : index
  call @points(%1) : (index) -> ()
  return
}
