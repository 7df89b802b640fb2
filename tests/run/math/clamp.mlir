// upstream: cannot, because it expands the op with the bounds the wrong way round
func.func private @clamp(%a: vector<4xf32>, %low: vector<4xf32>, %high: vector<4xf32>) {
  %clamped = math.clampf %a to [%low, %high] : vector<4xf32>
  vector.print %clamped : vector<4xf32>
  return
}

func.func @main() {
  %0 = arith.constant dense<[-5.0, 0.5, 2.0, 9.0]> : vector<4xf32>
  %1 = arith.constant dense<-1.0> : vector<4xf32>
  %2 = arith.constant dense<2.0> : vector<4xf32>
  call @clamp(%0, %1, %2) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> ()
  return
}
