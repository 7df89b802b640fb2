// The carried values change places on every trip.
func.func private @fibonacci(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %c0, %b = %c1) -> (index, index) {
    %sum = arith.addi %a, %b : index
    scf.yield %b, %sum : index, index
  }
  vector.print %r#0 : index
  return
}

func.func private @counters(%from: i8, %to: i8, %step: i8) {
  scf.for %i = %from to %to step %step : i8 {
    vector.print %i : i8 punctuation <comma>
  }
  vector.print str "unsigned: "
  scf.for unsigned %i = %to to %from step %step : i8 {
    vector.print %i : i8 punctuation <comma>
  }
  vector.print
  return
}

// The two regions carry different types.
func.func private @collatz(%start: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %r:3 = scf.while (%n = %start, %steps = %c0) : (i32, i32) -> (i1, i32, i32) {
    %goes_on = arith.cmpi ne, %n, %c1 : i32
    %is_odd = arith.trunci %n : i32 to i1
    scf.condition(%goes_on) %is_odd, %n, %steps : i1, i32, i32
  } do {
  ^bb0(%is_odd: i1, %n: i32, %steps: i32):
    %next = scf.if %is_odd -> i32 {
      %triple = arith.muli %n, %c3 : i32
      %raised = arith.addi %triple, %c1 : i32
      scf.yield %raised : i32
    } else {
      %half = arith.shrui %n, %c1 : i32
      scf.yield %half : i32
    }
    %more = arith.addi %steps, %c1 : i32
    scf.yield %next, %more : i32, i32
  }
  vector.print %r#2 : i32
  return
}

func.func @main() {
  %0 = arith.constant 20 : index
  call @fibonacci(%0) : (index) -> ()
  %1 = arith.constant -1 : index
  call @fibonacci(%1) : (index) -> ()
  %2 = arith.constant -90 : i8
  %3 = arith.constant 50 : i8
  %4 = arith.constant 40 : i8
  call @counters(%2, %3, %4) : (i8, i8, i8) -> ()
  %5 = arith.constant 27 : i32
  call @collatz(%5) : (i32) -> ()
  %6 = arith.constant 1 : i32
  call @collatz(%6) : (i32) -> ()
  return
}
