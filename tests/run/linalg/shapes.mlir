// linalg.map, reduce, transpose, broadcast and fill_rng_2d.

memref.global "private" constant @cube : memref<2x3x2xi32> =
  dense<[[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]>
func.func private @printMemrefI32(memref<*xi32>)
func.func private @printMemrefF32(memref<*xf32>)

func.func @main() {
  %cube = memref.get_global @cube : memref<2x3x2xi32>
  %turned = memref.alloca() : memref<3x2x2xi32>
  linalg.transpose ins(%cube : memref<2x3x2xi32>) outs(%turned : memref<3x2x2xi32>) permutation = [1, 2, 0]
  %shown1 = memref.cast %turned : memref<3x2x2xi32> to memref<*xi32>
  call @printMemrefI32(%shown1) : (memref<*xi32>) -> ()

  // The short form takes the init first.
  %hundred = arith.constant 100 : i32
  %rest = memref.alloca() : memref<3xi32>
  linalg.fill ins(%hundred : i32) outs(%rest : memref<3xi32>)
  linalg.reduce { arith.subi } ins(%cube : memref<2x3x2xi32>) outs(%rest : memref<3xi32>) dimensions = [0, 2]
  %shown2 = memref.cast %rest : memref<3xi32> to memref<*xi32>
  call @printMemrefI32(%shown2) : (memref<*xi32>) -> ()

  %spread = memref.alloca() : memref<2x3x2xi32>
  linalg.broadcast ins(%rest : memref<3xi32>) outs(%spread : memref<2x3x2xi32>) dimensions = [2, 0]
  linalg.map { arith.subi {overflowFlags = #arith.overflow<nsw>} }
    ins(%spread, %cube : memref<2x3x2xi32>, memref<2x3x2xi32>) outs(%spread : memref<2x3x2xi32>)
  %shown3 = memref.cast %spread : memref<2x3x2xi32> to memref<*xi32>
  call @printMemrefI32(%shown3) : (memref<*xi32>) -> ()

  %least = memref.alloca() : memref<2x2xi32>
  %sum = memref.alloca() : memref<2x2xi32>
  linalg.map outs(%least : memref<2x2xi32>) (%old: i32) {
    linalg.yield %hundred : i32
  }
  linalg.copy ins(%least : memref<2x2xi32>) outs(%sum : memref<2x2xi32>)
  linalg.reduce ins(%spread, %cube : memref<2x3x2xi32>, memref<2x3x2xi32>)
    outs(%least, %sum : memref<2x2xi32>, memref<2x2xi32>) dimensions = [1] (%a: i32, %b: i32, %low: i32, %total: i32) {
    %new_low = arith.minsi %a, %low : i32
    %new_total = arith.addi %b, %total : i32
    linalg.yield %new_low, %new_total : i32, i32
  }
  %shown4 = memref.cast %least : memref<2x2xi32> to memref<*xi32>
  call @printMemrefI32(%shown4) : (memref<*xi32>) -> ()

  %floats = memref.alloca() : memref<2x2xf32>
  linalg.map { arith.sitofp } ins(%sum : memref<2x2xi32>) outs(%floats : memref<2x2xf32>)
  linalg.map ins(%least : memref<2x2xi32>) outs(%floats : memref<2x2xf32>) (%a: i32, %old: f32) {
    %j = linalg.index 1 : index
    %narrow = arith.index_cast %j : index to i32
    %kept = arith.muli %a, %narrow : i32
    %float = arith.sitofp %kept : i32 to f32
    %new = arith.addf %float, %old : f32
    linalg.yield %new : f32
  }
  %shown5 = memref.cast %floats : memref<2x2xf32> to memref<*xf32>
  call @printMemrefF32(%shown5) : (memref<*xf32>) -> ()

  %from = arith.constant -1000000.0 : f64
  %to = arith.constant 3000000.0 : f64
  linalg.fill_rng_2d ins(%from, %to, %hundred : f64, f64, i32) outs(%sum : memref<2x2xi32>)
  %random = memref.cast %sum : memref<2x2xi32> to memref<*xi32>
  call @printMemrefI32(%random) : (memref<*xi32>) -> ()
  return
}
