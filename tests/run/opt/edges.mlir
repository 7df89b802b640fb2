// Subscripts that wrap around or are clamped, at sizes on both sides of every edge.
// remark: split the edges off a loop
// remark: split the edges off a loop
// remark: split the edges off a loop

func.func @clamped(%from: memref<?xi32>, %to: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = memref.dim %from, %c0 : memref<?xi32>
  %last = arith.subi %n, %c1 : index
  scf.for %i = %c0 to %n step %c1 {
    %before = arith.subi %i, %c2 : index
    %left = arith.maxsi %before, %c0 : index
    %is_last = arith.cmpi eq, %i, %last : index
    %after = arith.addi %i, %c1 : index
    %right = arith.select %is_last, %i, %after : index
    %a = memref.load %from[%left] : memref<?xi32>
    %b = memref.load %from[%right] : memref<?xi32>
    %sum = arith.subi %b, %a : i32
    memref.store %sum, %to[%i] : memref<?xi32>
  }
  return
}

func.func @periodic(%from: memref<?xi32>, %to: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %from, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %round = arith.addi %i, %n : index
    %before = arith.subi %round, %c1 : index
    %after = arith.addi %i, %c1 : index
    %left = arith.remui %before, %n : index
    %right = arith.remsi %after, %n : index
    %a = memref.load %from[%left] : memref<?xi32>
    %b = memref.load %from[%right] : memref<?xi32>
    %old = memref.load %to[%i] : memref<?xi32>
    %product = arith.muli %a, %old : i32
    %sum = arith.addi %product, %b : i32
    memref.store %sum, %to[%i] : memref<?xi32>
  }
  return
}

func.func @rotated(%from: memref<?xi32>, %to: memref<?xi32>) {
  affine.for %i = 0 to 64 {
    %a = affine.load %from[(%i + 5) mod 64] : memref<?xi32>
    %b = affine.load %from[(%i - 3) mod 60] : memref<?xi32>
    %sum = arith.xori %a, %b : i32
    affine.store %sum, %to[%i] : memref<?xi32>
  }
  return
}

func.func @hash(%cells: memref<?xi32>, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %factor = arith.constant 31 : i32
  %n = memref.dim %cells, %c0 : memref<?xi32>
  %hash = affine.for %i = 0 to %n iter_args(%hash = %start) -> i32 {
    %cell = affine.load %cells[%i] : memref<?xi32>
    %scaled = arith.muli %hash, %factor : i32
    %next = arith.addi %scaled, %cell : i32
    affine.yield %next : i32
  }
  return %hash : i32
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %c70 = arith.constant 70 : index
  %zero = arith.constant 0 : i32
  %all = scf.for %n = %c0 to %c70 step %c1 iter_args(%hash = %zero) -> i32 {
    %from = memref.alloc(%n) : memref<?xi32>
    %to = memref.alloc(%n) : memref<?xi32>
    scf.for %i = %c0 to %n step %c1 {
      %square = arith.muli %i, %i : index
      %cell = arith.index_cast %square : index to i32
      memref.store %cell, %from[%i] : memref<?xi32>
    }
    func.call @clamped(%from, %to) : (memref<?xi32>, memref<?xi32>) -> ()
    func.call @periodic(%from, %to) : (memref<?xi32>, memref<?xi32>) -> ()
    %is_long = arith.cmpi sge, %n, %c64 : index
    scf.if %is_long {
      func.call @rotated(%from, %to) : (memref<?xi32>, memref<?xi32>) -> ()
    }
    %next = func.call @hash(%to, %hash) : (memref<?xi32>, i32) -> i32
    memref.dealloc %from : memref<?xi32>
    memref.dealloc %to : memref<?xi32>
    scf.yield %next : i32
  }
  vector.print %all : i32
  return
}
