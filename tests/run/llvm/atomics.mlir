llvm.mlir.global internal @count(1000 : i32) : i32
llvm.mlir.global internal @sum(1.5 : f32) : f32

func.func @updates(%p: !llvm.ptr, %a: i32) {
  %0 = llvm.atomicrmw xchg %p, %a monotonic : !llvm.ptr, i32
  vector.print %0 : i32
  %1 = llvm.atomicrmw add %p, %a monotonic : !llvm.ptr, i32
  vector.print %1 : i32
  %2 = llvm.atomicrmw sub %p, %1 monotonic : !llvm.ptr, i32
  vector.print %2 : i32
  %3 = llvm.atomicrmw _and %p, %a monotonic : !llvm.ptr, i32
  vector.print %3 : i32
  %4 = llvm.atomicrmw nand %p, %a monotonic : !llvm.ptr, i32
  vector.print %4 : i32
  %5 = llvm.atomicrmw _or %p, %4 monotonic : !llvm.ptr, i32
  vector.print %5 : i32
  %6 = llvm.atomicrmw _xor %p, %a monotonic : !llvm.ptr, i32
  vector.print %6 : i32
  %7 = llvm.atomicrmw max %p, %a monotonic : !llvm.ptr, i32
  vector.print %7 : i32
  %8 = llvm.atomicrmw min %p, %7 monotonic : !llvm.ptr, i32
  vector.print %8 : i32
  %9 = llvm.atomicrmw umax %p, %a monotonic : !llvm.ptr, i32
  vector.print %9 : i32
  %10 = llvm.atomicrmw umin %p, %a monotonic : !llvm.ptr, i32
  vector.print %10 : i32
  %11 = llvm.atomicrmw uinc_wrap %p, %10 monotonic : !llvm.ptr, i32
  vector.print %11 : i32
  %12 = llvm.atomicrmw udec_wrap %p, %a monotonic : !llvm.ptr, i32
  vector.print %12 : i32
  %13 = llvm.atomicrmw usub_cond %p, %a monotonic : !llvm.ptr, i32
  vector.print %13 : i32
  %14 = llvm.atomicrmw usub_sat %p, %13 monotonic : !llvm.ptr, i32
  vector.print %14 : i32
  %15 = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i32
  vector.print %15 : i32
  %16 = llvm.cmpxchg %p, %15, %0 syncscope("singlethread") acq_rel monotonic : !llvm.ptr, i32
  %m16_0 = llvm.extractvalue %16[0] : !llvm.struct<(i32, i1)>
  vector.print %m16_0 : i32
  %m16_1 = llvm.extractvalue %16[1] : !llvm.struct<(i32, i1)>
  vector.print %m16_1 : i1
  %17 = llvm.cmpxchg %p, %a, %0 syncscope("singlethread") acq_rel monotonic : !llvm.ptr, i32
  %m17_0 = llvm.extractvalue %17[0] : !llvm.struct<(i32, i1)>
  vector.print %m17_0 : i32
  %m17_1 = llvm.extractvalue %17[1] : !llvm.struct<(i32, i1)>
  vector.print %m17_1 : i1
  return
}

func.func @float_updates(%p: !llvm.ptr, %a: f32) {
  %0 = llvm.atomicrmw volatile fadd %p, %a seq_cst : !llvm.ptr, f32
  vector.print %0 : f32
  %1 = llvm.atomicrmw volatile fsub %p, %0 seq_cst : !llvm.ptr, f32
  vector.print %1 : f32
  %2 = llvm.atomicrmw volatile fmax %p, %a seq_cst : !llvm.ptr, f32
  vector.print %2 : f32
  %3 = llvm.atomicrmw volatile fmin %p, %0 seq_cst : !llvm.ptr, f32
  vector.print %3 : f32
  %4 = llvm.atomicrmw volatile fmaximum %p, %a seq_cst : !llvm.ptr, f32
  vector.print %4 : f32
  %5 = llvm.atomicrmw volatile fminimum %p, %0 seq_cst : !llvm.ptr, f32
  vector.print %5 : f32
  %6 = llvm.atomicrmw volatile xchg %p, %a seq_cst : !llvm.ptr, f32
  vector.print %6 : f32
  return
}

func.func @main() {
  %count = llvm.mlir.addressof @count : !llvm.ptr
  %sum = llvm.mlir.addressof @sum : !llvm.ptr
  %small = arith.constant 77 : i32
  %negative = arith.constant -6 : i32
  %x = arith.constant 4.0 : f32
  call @updates(%count, %small) : (!llvm.ptr, i32) -> ()
  llvm.fence seq_cst
  llvm.store %small, %count atomic release {alignment = 4} : i32, !llvm.ptr
  call @updates(%count, %negative) : (!llvm.ptr, i32) -> ()
  call @float_updates(%sum, %x) : (!llvm.ptr, f32) -> ()
  return
}
