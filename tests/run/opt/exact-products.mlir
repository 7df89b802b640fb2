// A product of widened floats is fused with its sum only where it is exact.

// The square takes 21 bits, and the sum keeps only the last.
func.func @halves(%x: f16, %addend: f32) -> f32 attributes {no_inline} {
  %wide = arith.extf %x : f16 to f32
  %square = arith.mulf %wide, %wide : f32
  %sum = arith.addf %square, %addend : f32
  return %sum : f32
}

// The square overflows, which a fused sum would undo.
func.func @brain_floats(%x: bf16, %addend: f32) -> f32 attributes {no_inline} {
  %wide = arith.extf %x : bf16 to f32
  %square = arith.mulf %wide, %wide : f32
  %sum = arith.addf %square, %addend : f32
  return %sum : f32
}

// The product loses its last bit, which a fused sum would keep.
func.func @one_half(%x: f16, %y: f32, %addend: f32) -> f32 attributes {no_inline} {
  %wide = arith.extf %x : f16 to f32
  %product = arith.mulf %wide, %y : f32
  %sum = arith.addf %product, %addend : f32
  return %sum : f32
}

func.func @main() {
  %half = arith.constant 1025.0 : f16
  %nearly = arith.constant -1050624.0 : f32
  %first = call @halves(%half, %nearly) : (f16, f32) -> f32
  vector.print %first : f32

  %huge = arith.constant 0x5F80 : bf16
  %lowest = arith.constant 0xFF7FFFFF : f32
  %second = call @brain_floats(%huge, %lowest) : (bf16, f32) -> f32
  vector.print %second : f32

  %long = arith.constant 16385.0 : f32
  %rounded = arith.constant -16794624.0 : f32
  %third = call @one_half(%half, %long, %rounded) : (f16, f32, f32) -> f32
  vector.print %third : f32
  return
}
