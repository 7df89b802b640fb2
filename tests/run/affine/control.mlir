#from = affine_map<(i) -> (i - 1, 0)>
#upto = affine_map<(i)[n] -> (i + 2, n)>
#diagonal = affine_set<(i, j)[n] : (i - j == 0, n - 2 >= i)>

func.func private @band(%n: index) {
  affine.for %i = 0 to %n {
    %zero = arith.constant 0 : index
    %sum = affine.for %j = max #from(%i) to min #upto(%i)[%n] iter_args(%partial = %zero) -> (index) {
      %term = affine.if #diagonal(%i, %j)[%n] -> index {
        %hundred = arith.constant 100 : index
        affine.yield %hundred : index
      } else {
        affine.yield %j : index
      }
      %next = arith.addi %partial, %term : index
      affine.yield %next : index
    }
    affine.if affine_set<(i) : (i mod 3 == 0)>(%i) {
      vector.print str "third: "
    }
    vector.print %sum : index
  }
  affine.for %never = %n to 2 {
    vector.print %never : index
  }
  return
}

func.func private @reductions(%n: index) {
  %r:4 = affine.parallel (%i, %j) = (max(1, symbol(%n) - 9), 0) to (symbol(%n), min(7, symbol(%n) * 2)) step (1, 3)
      reduce ("addi", "muli", "maximumf", "ori") -> (i32, i32, f32, i32) {
    %row = arith.index_cast %i : index to i32
    %column = arith.index_cast %j : index to i32
    %difference = arith.subi %column, %row : i32
    %float = arith.sitofp %difference : i32 to f32
    affine.yield %difference, %row, %float, %column : i32, i32, f32, i32
  }
  vector.print %r#0 : i32
  vector.print %r#1 : i32
  vector.print %r#2 : f32
  vector.print %r#3 : i32
  return
}

func.func @main() {
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  call @band(%four) : (index) -> ()
  call @reductions(%four) : (index) -> ()
  call @reductions(%one) : (index) -> ()
  return
}
