// Signatures that need more than plain registers, or that only our own code can use.

// On Windows these results are more than Cranelift has registers for.
func.func private @scatter(%m: memref<f32>, %x: f32, %y: f64) -> (f64, memref<f32>, f32, f32, f64) {
  %z = arith.addf %x, %x : f32
  %w = arith.addf %y, %y : f64
  return %y, %m, %x, %z, %w : f64, memref<f32>, f32, f32, f64
}

// More rows than any target has vector registers for, and then masks and halves.
func.func private @pick(%rows: vector<18x4xi32>, %unused: vector<2xi1>, %mask: vector<4xi1>, %halves: vector<2xbf16>,
                        %half: bf16) -> (vector<4xi32>, vector<2xbf16>, bf16) {
  %first = vector.extract %rows[0] : vector<4xi32> from vector<18x4xi32>
  %last = vector.extract %rows[17] : vector<4xi32> from vector<18x4xi32>
  %picked = arith.select %mask, %first, %last : vector<4xi1>, vector<4xi32>
  return %picked, %halves, %half : vector<4xi32>, vector<2xbf16>, bf16
}

func.func @main() {
  %cell = memref.alloca() : memref<f32>
  %x = arith.constant 1.5 : f32
  %y = arith.constant -4.0 : f64
  memref.store %x, %cell[] : memref<f32>
  %r:5 = call @scatter(%cell, %x, %y) : (memref<f32>, f32, f64) -> (f64, memref<f32>, f32, f32, f64)
  %held = memref.load %r#1[] : memref<f32>
  vector.print %r#0 : f64
  vector.print %held : f32
  vector.print %r#2 : f32
  vector.print %r#3 : f32
  vector.print %r#4 : f64

  %ones = arith.constant dense<1> : vector<18x4xi32>
  %row = arith.constant dense<[5, 6, 7, 8]> : vector<4xi32>
  %rows = vector.insert %row, %ones[17] : vector<4xi32> into vector<18x4xi32>
  %unused = arith.constant dense<true> : vector<2xi1>
  %mask = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  %halves = arith.constant dense<[0.5, -3.0]> : vector<2xbf16>
  %half = arith.constant 2.5 : bf16
  %s:3 = call @pick(%rows, %unused, %mask, %halves, %half)
      : (vector<18x4xi32>, vector<2xi1>, vector<4xi1>, vector<2xbf16>, bf16) -> (vector<4xi32>, vector<2xbf16>, bf16)
  %wide = arith.extf %s#1 : vector<2xbf16> to vector<2xf32>
  %single = arith.extf %s#2 : bf16 to f32
  vector.print %s#0 : vector<4xi32>
  vector.print %wide : vector<2xf32>
  vector.print %single : f32
  return
}
