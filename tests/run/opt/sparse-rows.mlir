// The rows of a sparse matrix are taken to be too short for vectors, even where their sums may be regrouped.
// flags: --fast-math
// remark: not vectorised: it is too short to repay the code

memref.global "private" constant @starts : memref<5xi32> = dense<[0, 2, 2, 5, 6]>
memref.global "private" constant @columns : memref<6xi32> = dense<[0, 3, 1, 2, 3, 0]>
memref.global "private" constant @values : memref<6xf32> = dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]>
memref.global "private" constant @x : memref<4xf32> = dense<[1.0, 10.0, 100.0, 1000.0]>

func.func @multiply(%starts: memref<?xi32>, %columns: memref<6xi32>, %values: memref<6xf32>, %x: memref<4xf32>,
                    %y: memref<?xf32>, %rows: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  scf.for %row = %c0 to %rows step %c1 {
    %next = arith.addi %row, %c1 : index
    %start = memref.load %starts[%row] : memref<?xi32>
    %end = memref.load %starts[%next] : memref<?xi32>
    %lower = arith.index_cast %start : i32 to index
    %upper = arith.index_cast %end : i32 to index
    %sum = scf.for %at = %lower to %upper step %c1 iter_args(%before = %zero) -> (f32) {
      %stored = memref.load %columns[%at] : memref<6xi32>
      %column = arith.index_cast %stored : i32 to index
      %a = memref.load %values[%at] : memref<6xf32>
      %b = memref.load %x[%column] : memref<4xf32>
      %term = arith.mulf %a, %b : f32
      %after = arith.addf %before, %term : f32
      scf.yield %after : f32
    }
    memref.store %sum, %y[%row] : memref<?xf32>
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %rows = arith.constant 4 : index
  %known = memref.get_global @starts : memref<5xi32>
  %starts = memref.cast %known : memref<5xi32> to memref<?xi32>
  %columns = memref.get_global @columns : memref<6xi32>
  %values = memref.get_global @values : memref<6xf32>
  %x = memref.get_global @x : memref<4xf32>
  %y = memref.alloca(%rows) : memref<?xf32>
  call @multiply(%starts, %columns, %values, %x, %y, %rows)
    : (memref<?xi32>, memref<6xi32>, memref<6xf32>, memref<4xf32>, memref<?xf32>, index) -> ()
  %all = vector.load %y[%c0] : memref<?xf32>, vector<4xf32>
  vector.print %all : vector<4xf32>
  return
}
