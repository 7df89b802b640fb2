// An inlined call and a small branch leave a loop that vectorises, with an exponential in line.
// flags: --target x86_64-linux-gnu --cpu x86-64
// check: f32x8
// check-not: call
// check-not: math

func.func private @soft(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %is_positive = arith.cmpf ogt, %x, %zero : f32
  %exponent = scf.if %is_positive -> f32 {
    %negated = arith.negf %x : f32
    scf.yield %negated : f32
  } else {
    scf.yield %x : f32
  }
  %result = math.exp %exponent : f32
  return %result : f32
}

func.func @map(%values: memref<64xf32>) {
  affine.for %i = 0 to 64 {
    %x = affine.load %values[%i] : memref<64xf32>
    %y = func.call @soft(%x) : (f32) -> f32
    affine.store %y, %values[%i] : memref<64xf32>
  }
  return
}
