// Each function keeps values in callee-saved registers across a call.

func.func private @integer() -> i64
func.func private @real() -> f64
func.func private @inspect()

func.func @few() -> i64 {
  %a = call @integer() : () -> i64
  %b = call @integer() : () -> i64
  call @inspect() : () -> ()
  %sum = arith.addi %a, %b : i64
  return %sum : i64
}

func.func @many() -> f64 {
  %i0 = call @integer() : () -> i64
  %i1 = call @integer() : () -> i64
  %i2 = call @integer() : () -> i64
  %i3 = call @integer() : () -> i64
  %i4 = call @integer() : () -> i64
  %i5 = call @integer() : () -> i64
  %i6 = call @integer() : () -> i64
  %f0 = call @real() : () -> f64
  %f1 = call @real() : () -> f64
  %f2 = call @real() : () -> f64
  %f3 = call @real() : () -> f64
  %f4 = call @real() : () -> f64
  %f5 = call @real() : () -> f64
  %f6 = call @real() : () -> f64
  %f7 = call @real() : () -> f64
  %f8 = call @real() : () -> f64
  %f9 = call @real() : () -> f64
  call @inspect() : () -> ()
  %integers = vector.from_elements %i0, %i1, %i2, %i3, %i4, %i5, %i6 : vector<7xi64>
  %floats = vector.from_elements %f0, %f1, %f2, %f3, %f4, %f5, %f6, %f7, %f8, %f9 : vector<10xf64>
  %integer = vector.reduction <add>, %integers : vector<7xi64> into i64
  %start = arith.sitofp %integer : i64 to f64
  %sum = vector.reduction <add>, %floats, %start : vector<10xf64> into f64
  return %sum : f64
}
