// upstream: cannot, because it runs neither nested modules nor a file that still holds a schedule
module @outer attributes {transform.with_named_sequence} {
  func.func private @value() -> i32 {
    %one = arith.constant 1 : i32
    return %one : i32
  }

  module @inner {
    func.func private @value() -> i32 {
      %two = arith.constant 2 : i32
      return %two : i32
    }

    func.func @show_inner() {
      %value = call @value() : () -> i32
      vector.print %value : i32
      return
    }
  }

  module {}

  transform.named_sequence @match(%op: !transform.any_op {transform.readonly}) -> !transform.any_op
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly})
      attributes {note = "}"} {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %loops {factor = 2} : !transform.any_op
    transform.yield
  }

  transform.sequence failures(propagate) {
  ^bb0(%root: !transform.any_op):
    transform.print %root : !transform.any_op
  }

  "transform.named_sequence"() <{function_type = () -> (), sym_name = "generic"}> ({
    "transform.yield"() : () -> ()
  }) : () -> ()

  func.func private @show_inner()

  func.func @main() {
    %value = call @value() : () -> i32
    vector.print %value : i32
    call @show_inner() : () -> ()
    return
  }
}
