#same = affine_map<(i, j) -> (i, j)>
#rows = affine_map<(i, j) -> (i)>
#scalar = affine_map<(i, j) -> ()>
#traits = {indexing_maps = [#same, #rows, #rows], iterator_types = ["parallel", "reduction"], doc = "argmax"}

memref.global "private" constant @table : memref<2x3xf32> = dense<[[1.0, 5.0, 3.0], [9.0, -2.0, 4.0]]>
func.func private @printMemrefF32(memref<*xf32>)
func.func private @printMemrefI32(memref<*xi32>)

func.func @main() {
  %table = memref.get_global @table : memref<2x3xf32>
  %any = memref.cast %table : memref<2x3xf32> to memref<?x?xf32>
  call @two_inits(%any) : (memref<?x?xf32>) -> ()
  call @subscripts(%table) : (memref<2x3xf32>) -> ()
  call @in_order(%table) : (memref<2x3xf32>) -> ()
  call @no_loops() : () -> ()
  call @vectors() : () -> ()
  return
}

func.func @two_inits(%table: memref<?x?xf32>) {
  %best = memref.alloca() : memref<2xf32>
  %where = memref.alloca() : memref<2xi32>
  %low = arith.constant -100.0 : f32
  %none = arith.constant -1 : i32
  linalg.fill ins(%low : f32) outs(%best : memref<2xf32>)
  linalg.fill ins(%none : i32) outs(%where : memref<2xi32>)
  linalg.generic #traits ins(%table : memref<?x?xf32>) outs(%best, %where : memref<2xf32>, memref<2xi32>)
      attrs = {note = "ignored"} {
  ^bb0(%value: f32, %old: f32, %old_at: i32):
    %j = linalg.index 1 : index
    %wins = arith.cmpf ogt, %value, %old : f32
    %new, %at = scf.if %wins -> (f32, i32) {
      %narrow = arith.index_cast %j : index to i32
      scf.yield %value, %narrow : f32, i32
    } else {
      scf.yield %old, %old_at : f32, i32
    }
    linalg.yield %new, %at : f32, i32
  }
  %a = memref.cast %best : memref<2xf32> to memref<*xf32>
  %b = memref.cast %where : memref<2xi32> to memref<*xi32>
  call @printMemrefF32(%a) : (memref<*xf32>) -> ()
  call @printMemrefI32(%b) : (memref<*xi32>) -> ()
  return
}

// Reversed, constant, divided and repeated subscripts, a scalar input and a strided init.
func.func @subscripts(%table: memref<2x3xf32>) {
  %all = memref.alloca() : memref<4x6xf32>
  %ten = arith.constant 10.0 : f32
  linalg.fill ins(%ten : f32) outs(%all : memref<4x6xf32>)
  %part = memref.subview %all[1, 1] [2, 3] [2, 2] : memref<4x6xf32> to memref<2x3xf32, strided<[12, 2], offset: 7>>
  linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (1 - i, 2 - j)>, affine_map<(i, j) -> (j floordiv 2, (i + j) mod 3)>,
                     affine_map<(i, j) -> (1, 0)>, #scalar, #same],
    iterator_types = ["parallel", "parallel"]
  } ins(%table, %table, %table, %ten : memref<2x3xf32>, memref<2x3xf32>, memref<2x3xf32>, f32)
    outs(%part : memref<2x3xf32, strided<[12, 2], offset: 7>>) {
  ^bb0(%a: f32, %b: f32, %c: f32, %scale: f32, %old: f32):
    %scaled = arith.mulf %a, %scale : f32
    %sum = arith.addf %scaled, %b : f32
    %new = arith.subf %sum, %c : f32
    linalg.yield %new : f32
  }
  %square = memref.subview %all[0, 0] [4, 4] [1, 1] : memref<4x6xf32> to memref<4x4xf32, strided<[6, 1]>>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      outs(%square : memref<4x4xf32, strided<[6, 1]>>) {
  ^bb0(%old: f32):
    %new = arith.negf %old : f32
    linalg.yield %new : f32
  }
  %shown = memref.cast %all : memref<4x6xf32> to memref<*xf32>
  call @printMemrefF32(%shown) : (memref<*xf32>) -> ()
  return
}

// The first iterator is the outermost loop, whatever the layout.
func.func @in_order(%table: memref<2x3xf32>) {
  linalg.generic {indexing_maps = [affine_map<(j, i) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%table : memref<2x3xf32>) {
  ^bb0(%value: f32):
    vector.print %value : f32
    linalg.yield
  }
  return
}

func.func @no_loops() {
  %cell = memref.alloca() : memref<f32>
  %zero = arith.constant 0 : index
  %empty = memref.alloca(%zero) : memref<?xf32>
  %three = arith.constant 3.0 : f32
  linalg.fill ins(%three : f32) outs(%cell : memref<f32>)
  linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} outs(%cell : memref<f32>) {
  ^bb0(%old: f32):
    %new = arith.mulf %old, %old : f32
    linalg.yield %new : f32
  }
  linalg.dot ins(%empty, %empty : memref<?xf32>, memref<?xf32>) outs(%cell : memref<f32>)
  %value = memref.load %cell[] : memref<f32>
  vector.print %value : f32
  return
}

func.func @vectors() {
  %cells = memref.alloca() : memref<2xvector<3xi32>>
  %steps = arith.constant dense<[1, 2, 3]> : vector<3xi32>
  linalg.fill ins(%steps : vector<3xi32>) outs(%cells : memref<2xvector<3xi32>>)
  linalg.map { arith.muli } ins(%cells, %cells : memref<2xvector<3xi32>>, memref<2xvector<3xi32>>)
    outs(%cells : memref<2xvector<3xi32>>)
  %one = arith.constant 1 : index
  %value = memref.load %cells[%one] : memref<2xvector<3xi32>>
  vector.print %value : vector<3xi32>
  return
}
