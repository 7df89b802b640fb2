// One matrix times the logistic function of another.

!matrix = memref<?x?xf32>

func.func @kernel(%a: !matrix, %b: !matrix, %c: !matrix) attributes {llvm.emit_c_interface} {
  %one = arith.constant 1.0 : f32
  linalg.map ins(%a, %b : !matrix, !matrix) outs(%c : !matrix) (%x: f32, %y: f32, %old: f32) {
    %negated = arith.negf %y : f32
    %power = math.exp %negated : f32
    %divisor = arith.addf %power, %one : f32
    %gated = arith.divf %x, %divisor : f32
    linalg.yield %gated : f32
  }
  return
}
