llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global internal unnamed_addr constant @format("%d takes %d steps, %.1f\0A\00")

// The steps of Collatz's sequence.
llvm.func internal fastcc @steps(%start: i32) -> i32 {
  %0 = llvm.mlir.constant(0 : i32) : i32
  %1 = llvm.mlir.constant(1 : i32) : i32
  %3 = llvm.mlir.constant(3 : i32) : i32
  llvm.br ^test(%start, %0 : i32, i32)
^test(%n: i32, %count: i32):
  %is_one = llvm.icmp "eq" %n, %1 : i32
  %no = llvm.mlir.constant(false) : i1
  %done = llvm.intr.expect %is_one, %no : i1
  llvm.cond_br %done weights([1, 9]), ^end, ^step
^step:
  %parity = llvm.and %n, %1 : i32
  %more = llvm.add %count, %1 : i32
  %half = llvm.lshr %n, %1 : i32
  llvm.switch %parity : i32, ^never [
    0: ^test(%half, %more : i32, i32),
    1: ^odd
  ]
^odd:
  %triple = llvm.mul %n, %3 : i32
  %next = llvm.add %triple, %1 : i32
  llvm.br ^test(%next, %more : i32, i32)
^never:
  llvm.intr.trap
  llvm.unreachable
^end:
  llvm.intr.assume %is_one : i1
  llvm.return %count : i32
}

llvm.func @halve(%n: i32) -> f64 {
  %half = llvm.mlir.constant(0.5 : f64) : f64
  %0 = llvm.sitofp %n : i32 to f64
  %1 = llvm.fmul %0, %half : f64
  llvm.return %1 : f64
}

llvm.func @report(%print: !llvm.ptr, %change: !llvm.ptr, %n: i32) {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %steps = llvm.call fastcc @steps(%n) : (i32) -> i32
  %changed = llvm.call tail %change(%steps) : !llvm.ptr, (i32) -> f64
  %0 = llvm.call @printf(%format, %n, %steps, %changed) vararg(!llvm.func<i32 (ptr, ...)>)
      : (!llvm.ptr, i32, i32, f64) -> i32
  %1 = llvm.call %print(%format, %steps, %0, %changed) vararg(!llvm.func<i32 (ptr, ...)>)
      : !llvm.ptr, (!llvm.ptr, i32, i32, f64) -> i32
  llvm.return
}

llvm.func @main() {
  %print = llvm.mlir.addressof @printf : !llvm.ptr
  %change = llvm.mlir.addressof @halve : !llvm.ptr
  %n = llvm.mlir.constant(27 : i32) : i32
  llvm.call @report(%print, %change, %n) : (!llvm.ptr, !llvm.ptr, i32) -> ()
  llvm.return
}
