func.func @main() {
  %c1 = arith.constant 1 : index

  %i32 = memref.alloca() : memref<2xi32>
  %i32_first = arith.constant 5 : i32
  memref.store %i32_first, %i32[%c1] : memref<2xi32>
  %i32_addi = arith.constant 7 : i32
  %before_i32_addi = memref.atomic_rmw addi %i32_addi, %i32[%c1] : (i32, memref<2xi32>) -> i32
  vector.print %before_i32_addi : i32
  %i32_andi = arith.constant 10 : i32
  %before_i32_andi = memref.atomic_rmw andi %i32_andi, %i32[%c1] : (i32, memref<2xi32>) -> i32
  vector.print %before_i32_andi : i32
  %i32_ori = arith.constant 3 : i32
  %before_i32_ori = memref.atomic_rmw ori %i32_ori, %i32[%c1] : (i32, memref<2xi32>) -> i32
  vector.print %before_i32_ori : i32
  %i32_xori = arith.constant 5 : i32
  %before_i32_xori = memref.atomic_rmw xori %i32_xori, %i32[%c1] : (i32, memref<2xi32>) -> i32
  vector.print %before_i32_xori : i32
  %i32_mins = arith.constant -4 : i32
  %before_i32_mins = memref.atomic_rmw mins %i32_mins, %i32[%c1] : (i32, memref<2xi32>) -> i32
  vector.print %before_i32_mins : i32
  %i32_minu = arith.constant 9 : i32
  %before_i32_minu = memref.atomic_rmw minu %i32_minu, %i32[%c1] : (i32, memref<2xi32>) -> i32
  vector.print %before_i32_minu : i32
  %i32_maxu = arith.constant -2 : i32
  %before_i32_maxu = memref.atomic_rmw maxu %i32_maxu, %i32[%c1] : (i32, memref<2xi32>) -> i32
  vector.print %before_i32_maxu : i32
  %i32_maxs = arith.constant 6 : i32
  %before_i32_maxs = memref.atomic_rmw maxs %i32_maxs, %i32[%c1] : (i32, memref<2xi32>) -> i32
  vector.print %before_i32_maxs : i32
  %i32_assign = arith.constant 77 : i32
  %before_i32_assign = memref.atomic_rmw assign %i32_assign, %i32[%c1] : (i32, memref<2xi32>) -> i32
  vector.print %before_i32_assign : i32
  %i32_last = memref.load %i32[%c1] : memref<2xi32>
  vector.print %i32_last : i32

  %i8 = memref.alloca() : memref<2xi8>
  %i8_first = arith.constant 100 : i8
  memref.store %i8_first, %i8[%c1] : memref<2xi8>
  %i8_addi = arith.constant 100 : i8
  %before_i8_addi = memref.atomic_rmw addi %i8_addi, %i8[%c1] : (i8, memref<2xi8>) -> i8
  vector.print %before_i8_addi : i8
  %i8_maxs = arith.constant -3 : i8
  %before_i8_maxs = memref.atomic_rmw maxs %i8_maxs, %i8[%c1] : (i8, memref<2xi8>) -> i8
  vector.print %before_i8_maxs : i8
  %i8_last = memref.load %i8[%c1] : memref<2xi8>
  vector.print %i8_last : i8

  %f32 = memref.alloca() : memref<2xf32>
  %f32_first = arith.constant 1.5 : f32
  memref.store %f32_first, %f32[%c1] : memref<2xf32>
  %f32_addf = arith.constant 2.0 : f32
  %before_f32_addf = memref.atomic_rmw addf %f32_addf, %f32[%c1] : (f32, memref<2xf32>) -> f32
  vector.print %before_f32_addf : f32
  %f32_maxnumf = arith.constant 0x7FC00000 : f32
  %before_f32_maxnumf = memref.atomic_rmw maxnumf %f32_maxnumf, %f32[%c1] : (f32, memref<2xf32>) -> f32
  vector.print %before_f32_maxnumf : f32
  %f32_minnumf = arith.constant -1.0 : f32
  %before_f32_minnumf = memref.atomic_rmw minnumf %f32_minnumf, %f32[%c1] : (f32, memref<2xf32>) -> f32
  vector.print %before_f32_minnumf : f32
  %f32_maximumf = arith.constant 4.0 : f32
  %before_f32_maximumf = memref.atomic_rmw maximumf %f32_maximumf, %f32[%c1] : (f32, memref<2xf32>) -> f32
  vector.print %before_f32_maximumf : f32
  %f32_minimumf = arith.constant 0.5 : f32
  %before_f32_minimumf = memref.atomic_rmw minimumf %f32_minimumf, %f32[%c1] : (f32, memref<2xf32>) -> f32
  vector.print %before_f32_minimumf : f32
  %f32_assign = arith.constant 8.0 : f32
  %before_f32_assign = memref.atomic_rmw assign %f32_assign, %f32[%c1] : (f32, memref<2xf32>) -> f32
  vector.print %before_f32_assign : f32
  %f32_last = memref.load %f32[%c1] : memref<2xf32>
  vector.print %f32_last : f32

  %before_square = memref.generic_atomic_rmw %i32[%c1] : memref<2xi32> {
  ^bb0(%old: i32):
    %square = arith.muli %old, %old : i32
    memref.atomic_yield %square : i32
  }
  vector.print %before_square : i32
  %squared = memref.load %i32[%c1] : memref<2xi32>
  vector.print %squared : i32
  return
}
