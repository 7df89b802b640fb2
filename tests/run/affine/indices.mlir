func.func private @show(%index: index) {
  %signed = arith.index_cast %index : index to i64
  vector.print %signed : i64 punctuation <comma>
  return
}

// Quotients round down or up, and remainders are never negative.
func.func private @maps(%i: index, %n: index) {
  %sum = affine.apply affine_map<(i)[n] -> (2 * i - n * (i + 1) + 3)>(%i)[%n]
  call @show(%sum) : (index) -> ()
  %floor = affine.apply affine_map<(i)[n] -> (i floordiv 3)>(%i)[%n]
  call @show(%floor) : (index) -> ()
  %shifted = affine.apply affine_map<(i)[n] -> (i floordiv 4)>(%i)[%n]
  call @show(%shifted) : (index) -> ()
  %ceiling = affine.apply affine_map<(i)[n] -> (i ceildiv 4)>(%i)[%n]
  call @show(%ceiling) : (index) -> ()
  %rest = affine.apply affine_map<(i)[n] -> (i mod 3)>(%i)[%n]
  call @show(%rest) : (index) -> ()
  %masked = affine.apply affine_map<(i)[n] -> (i mod 8)>(%i)[%n]
  call @show(%masked) : (index) -> ()
  %symbolic = affine.apply affine_map<(i)[n] -> ((i floordiv n) * 100 + (i ceildiv n) * 10 + i mod n)>(%i)[%n]
  call @show(%symbolic) : (index) -> ()
  %least = affine.min affine_map<(i)[n] -> (i, n, 4)>(%i)[%n]
  call @show(%least) : (index) -> ()
  %greatest = affine.max affine_map<(i)[n] -> (-i, n - 9)>(%i)[%n]
  call @show(%greatest) : (index) -> ()
  vector.print
  return
}

func.func private @digits(%linear: index, %n: index) {
  %d:3 = affine.delinearize_index %linear into (2, %n, 3) : index, index, index
  %e:2 = affine.delinearize_index %linear into (4) : index, index
  call @show(%d#0) : (index) -> ()
  call @show(%d#1) : (index) -> ()
  call @show(%d#2) : (index) -> ()
  call @show(%e#0) : (index) -> ()
  call @show(%e#1) : (index) -> ()
  %back = affine.linearize_index disjoint [%d#0, %d#1, %d#2] by (%n, 3) : index
  call @show(%back) : (index) -> ()
  %turned = affine.linearize_index [%e#1, %e#0] by (4, %n) : index
  call @show(%turned) : (index) -> ()
  vector.print
  return
}

func.func @main() {
  %n = arith.constant 5 : index
  affine.for %i = -13 to 27 step 13 {
    func.call @maps(%i, %n) : (index, index) -> ()
    func.call @digits(%i, %n) : (index, index) -> ()
  }
  return
}
