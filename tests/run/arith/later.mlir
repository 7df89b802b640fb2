// upstream: cannot, because these came after MLIR 22

func.func @bits(%x: vector<4xf32>) {
  %bits = arith.bitcast %x : vector<4xf32> to vector<4xi32>
  vector.print %bits : vector<4xi32>
  return
}

// A tiny term, a tie, terms that cancel, and an overflow.
func.func @modes(%x: vector<4xf32>, %y: vector<4xf32>) {
  %even = arith.addf %x, %y to_nearest_even : vector<4xf32>
  %away = arith.addf %x, %y to_nearest_away : vector<4xf32>
  %up = arith.addf %x, %y upward fastmath<fast> : vector<4xf32>
  %down = arith.addf %x, %y downward : vector<4xf32>
  %difference = arith.subf %x, %y toward_zero : vector<4xf32>
  %product = arith.mulf %x, %y toward_zero : vector<4xf32>
  %quotient = arith.divf %y, %x upward : vector<4xf32>
  %fused = math.fma %y, %y, %x upward : vector<4xf32>
  func.call @bits(%even) : (vector<4xf32>) -> ()
  func.call @bits(%away) : (vector<4xf32>) -> ()
  func.call @bits(%up) : (vector<4xf32>) -> ()
  func.call @bits(%down) : (vector<4xf32>) -> ()
  func.call @bits(%difference) : (vector<4xf32>) -> ()
  func.call @bits(%product) : (vector<4xf32>) -> ()
  func.call @bits(%quotient) : (vector<4xf32>) -> ()
  func.call @bits(%fused) : (vector<4xf32>) -> ()
  return
}

func.func @numbers(%x: vector<4xf32>, %y: vector<4xf32>) {
  %most = arith.maximumnumf %x, %y : vector<4xf32>
  %least = arith.minimumnumf %x, %y : vector<4xf32>
  %flushed = arith.flush_denormals %y : vector<4xf32>
  vector.print %most : vector<4xf32>
  vector.print %least : vector<4xf32>
  vector.print %flushed : vector<4xf32>
  return
}

func.func @formats(%half: vector<2xf16>, %byte: f8E4M3FN) {
  %brain = arith.convertf %half : vector<2xf16> to vector<2xbf16>
  %up = arith.convertf %half upward : vector<2xf16> to vector<2xbf16>
  %coarse = arith.convertf %byte downward : f8E4M3FN to f8E5M2
  vector.print %brain : vector<2xbf16>
  vector.print %up : vector<2xbf16>
  vector.print %coarse : f8E5M2
  return
}

func.func @integers(%x: vector<2xi8>, %y: vector<2xi8>) {
  %difference, %borrow = arith.subui_extended %x, %y : vector<2xi8>, vector<2xi1>
  %wide = arith.extui %x nneg : vector<2xi8> to vector<2xi32>
  %float = arith.uitofp %wide nneg : vector<2xi32> to vector<2xf32>
  vector.print %difference : vector<2xi8>
  vector.print %borrow : vector<2xi1>
  vector.print %float : vector<2xf32>
  return
}

func.func @main() {
  %x = arith.constant dense<[1.0, 1.0, 3.0, 0x7F7FFFFF]> : vector<4xf32>
  %y = arith.constant dense<[0x0D800000, 0x33800000, -3.0, 0x7F7FFFFF]> : vector<4xf32>
  func.call @modes(%x, %y) : (vector<4xf32>, vector<4xf32>) -> ()
  %first = arith.constant dense<[0.0, -0.0, 0x7FC00000, 1.0]> : vector<4xf32>
  %second = arith.constant dense<[-0.0, 0.0, 0x00800000, 0x807FFFFF]> : vector<4xf32>
  func.call @numbers(%first, %second) : (vector<4xf32>, vector<4xf32>) -> ()
  %half = arith.constant dense<[257.0, -257.0]> : vector<2xf16>
  %byte = arith.constant 15.0 : f8E4M3FN
  func.call @formats(%half, %byte) : (vector<2xf16>, f8E4M3FN) -> ()
  %small = arith.constant dense<[3, 9]> : vector<2xi8>
  %large = arith.constant dense<[-1, 4]> : vector<2xi8>
  func.call @integers(%small, %large) : (vector<2xi8>, vector<2xi8>) -> ()
  return
}
