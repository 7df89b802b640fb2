// Each row is divided by its sum. The buffer is too large for a cache, so the passes over it should take turns.

!cells = tensor<ROWSx1024xf32>
!sums = tensor<ROWSxf32>

#each = affine_map<(DIMS, j) -> (DIMS, j)>
#row = affine_map<(DIMS, j) -> (DIMS)>

func.func @normalize(%x: !cells) -> !cells {
  %zeros = arith.constant dense<0.0> : !sums
  %sums = linalg.generic {indexing_maps = [#each, #row], iterator_types = [PARALLEL, "reduction"]}
      ins(%x : !cells) outs(%zeros : !sums) {
  ^bb0(%cell: f32, %sum: f32):
    %more = arith.addf %sum, %cell : f32
    linalg.yield %more : f32
  } -> !sums
  %empty = tensor.empty() : !cells
  %shares = linalg.generic {indexing_maps = [#each, #row, #each], iterator_types = [PARALLEL, "parallel"]}
      ins(%x, %sums : !cells, !sums) outs(%empty : !cells) {
  ^bb0(%cell: f32, %sum: f32, %old: f32):
    %share = arith.divf %cell, %sum : f32
    linalg.yield %share : f32
  } -> !cells
  return %shares : !cells
}

func.func @main() {
  %count = arith.constant CELLS : index
  %noise = tensor.generate {
  ^bb0(%i: index):
    %number = affine.apply affine_map<(i) -> (i * 7919 mod 1009)>(%i)
    %integer = arith.index_cast %number : index to i32
    %float = arith.sitofp %integer : i32 to f32
    tensor.yield %float : f32
  } : tensor<CELLSxf32>
  %x = tensor.expand_shape %noise [[GROUP]] output_shape [SIZES, 1024] : tensor<CELLSxf32> into !cells
  %y = call @normalize(%x) : (!cells) -> !cells
  %flat = tensor.collapse_shape %y [[GROUP]] : !cells into tensor<CELLSxf32>
  %start = arith.constant 0 : i32
  %factor = arith.constant 31 : i32
  %hash = affine.for %i = 0 to %count iter_args(%before = %start) -> i32 {
    %cell = tensor.extract %flat[%i] : tensor<CELLSxf32>
    %bits = arith.bitcast %cell : f32 to i32
    %scaled = arith.muli %before, %factor : i32
    %after = arith.addi %scaled, %bits : i32
    affine.yield %after : i32
  }
  vector.print %hash : i32
  return
}
