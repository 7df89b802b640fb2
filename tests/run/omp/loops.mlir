// flags: --parallel
// upstream: cannot, because it needs OpenMP's runtime

omp.declare_reduction @sum : i64 init {
^bb0(%original: i64):
  %0 = llvm.mlir.constant(0 : i64) : i64
  omp.yield(%0 : i64)
} combiner {
^bb0(%a: i64, %b: i64):
  %sum = arith.addi %a, %b : i64
  omp.yield(%sum : i64)
} atomic {
^bb0(%total: !llvm.ptr, %own: !llvm.ptr):
  %term = llvm.load %own : !llvm.ptr -> i64
  %old = llvm.atomicrmw add %total, %term monotonic : !llvm.ptr, i64
  omp.yield
}

omp.declare_reduction @largest : f32 init {
^bb0(%original: f32):
  omp.yield(%original : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  %larger = arith.maximumf %a, %b : f32
  omp.yield(%larger : f32)
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = arith.constant 700 : index
  %one = llvm.mlir.constant(1 : i64) : i64
  %three = llvm.mlir.constant(3 : i32) : i32
  %hundred = arith.constant 100 : i64
  %lowest = arith.constant -1.0 : f32
  %total = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  %most = llvm.alloca %one x f32 : (i64) -> !llvm.ptr
  llvm.store %hundred, %total : i64, !llvm.ptr
  llvm.store %lowest, %most : f32, !llvm.ptr
  %table = memref.alloc() : memref<700x700xi64>

  omp.parallel num_threads(%three : i32) {
    omp.wsloop nowait schedule(static) {
      omp.loop_nest (%i, %j) : index = (%c0, %c0) to (%n, %n) step (%c1, %c1) collapse(2) {
        %mixed = arith.xori %i, %j : index
        %cell = arith.index_cast %mixed : index to i64
        memref.store %cell, %table[%i, %j] : memref<700x700xi64>
        omp.yield
      }
    }
    omp.barrier
    omp.wsloop reduction(@sum %total -> %own_total, @largest %most -> %own_most : !llvm.ptr, !llvm.ptr) {
      omp.loop_nest (%i, %j) : index = (%c0, %c1) to (%n, %n) step (%c1, %c2) collapse(2) {
        memref.alloca_scope {
          %cell = memref.load %table[%i, %j] : memref<700x700xi64>
          %before = llvm.load %own_total : !llvm.ptr -> i64
          %after = arith.addi %before, %cell : i64
          llvm.store %after, %own_total : i64, !llvm.ptr
          %float = arith.sitofp %cell : i64 to f32
          %so_far = llvm.load %own_most : !llvm.ptr -> f32
          %larger = arith.maximumf %so_far, %float : f32
          llvm.store %larger, %own_most : f32, !llvm.ptr
        }
        omp.yield
      }
    }
    omp.terminator
  }
  %sum = llvm.load %total : !llvm.ptr -> i64
  %largest = llvm.load %most : !llvm.ptr -> f32
  vector.print %sum : i64
  vector.print %largest : f32

  // A team of one keeps the order. This loop counts down, and includes its bound.
  %false = arith.constant false
  %from = arith.constant 9 : i32
  %to = arith.constant 1 : i32
  %down = arith.constant -4 : i32
  omp.parallel if(%false) {
    omp.wsloop {
      omp.loop_nest (%i) : i32 = (%from) to (%to) inclusive step (%down) {
        vector.print %i : i32
        omp.yield
      }
    }
    omp.terminator
  }
  memref.dealloc %table : memref<700x700xi64>
  return
}
