// For each bag, the weighted sum of the rows of a table that it names.
// arg table: 4000x96xf32 uniform -1 1
// arg names: 3000x40xi32 uniform 0 3999
// arg weights: 3000x40xf32 uniform 0 1
// arg bags: 3000x96xf32 uniform -1 1
#entry = affine_map<(bag, entry, feature) -> (bag, entry)>
#feature = affine_map<(bag, entry, feature) -> (bag, feature)>
func.func @kernel(%table: memref<?x96xf32>, %names: memref<?x40xi32>, %weights: memref<?x40xf32>, %bags: memref<?x96xf32>) attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%bags : memref<?x96xf32>)
  linalg.generic {indexing_maps = [#entry, #entry, #feature], iterator_types = ["parallel", "reduction", "parallel"]} ins(%names, %weights : memref<?x40xi32>, memref<?x40xf32>) outs(%bags : memref<?x96xf32>) {
  ^bb0(%name: i32, %weight: f32, %sum: f32):
    %row = arith.index_cast %name : i32 to index
    %column = linalg.index 2 : index
    %0 = memref.load %table[%row, %column] : memref<?x96xf32>
    %1 = arith.mulf %0, %weight : f32
    %2 = arith.addf %sum, %1 : f32
    linalg.yield %2 : f32
  }
  return
}
