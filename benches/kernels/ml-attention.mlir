// Causal attention with four heads.
// arg q: 4x192x64xf32 uniform -1 1
// arg k: 4x192x64xf32 uniform -1 1
// arg v: 4x192x64xf32 uniform -1 1
// arg out: 4x192x64xf32 uniform -1 1
// tolerance: 1e-5
#cell = affine_map<(h, i, j) -> (h, i, j)>
#row = affine_map<(h, i, j) -> (h, i)>
!heads = memref<4x192x64xf32>
!scores = memref<4x192x192xf32>
!rows = memref<4x192xf32>
func.func @kernel(%q: !heads, %k: !heads, %v: !heads, %out: !heads) attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0.0 : f32
  %scale = arith.constant 0.125 : f32
  %lowest = arith.constant 0xFF800000 : f32
  %scores = memref.alloc() : !scores
  %peaks = memref.alloc() : !rows
  %sums = memref.alloc() : !rows
  linalg.fill ins(%zero : f32) outs(%scores : !scores)
  linalg.batch_matmul indexing_maps = [affine_map<(h, i, j, d) -> (h, i, d)>, affine_map<(h, i, j, d) -> (h, j, d)>, affine_map<(h, i, j, d) -> (h, i, j)>] ins(%q, %k : !heads, !heads) outs(%scores : !scores)
  linalg.generic {indexing_maps = [#cell], iterator_types = ["parallel", "parallel", "parallel"]} outs(%scores : !scores) {
  ^bb0(%score: f32):
    %i = linalg.index 1 : index
    %j = linalg.index 2 : index
    %past = arith.cmpi ule, %j, %i : index
    %0 = arith.mulf %score, %scale : f32
    %1 = arith.select %past, %0, %lowest : f32
    linalg.yield %1 : f32
  }
  linalg.fill ins(%lowest : f32) outs(%peaks : !rows)
  linalg.reduce { arith.maximumf } ins(%scores : !scores) outs(%peaks : !rows) dimensions = [2]
  linalg.generic {indexing_maps = [#row, #cell], iterator_types = ["parallel", "parallel", "parallel"]} ins(%peaks : !rows) outs(%scores : !scores) {
  ^bb0(%peak: f32, %score: f32):
    %0 = arith.subf %score, %peak : f32
    %1 = math.exp %0 : f32
    linalg.yield %1 : f32
  }
  linalg.fill ins(%zero : f32) outs(%sums : !rows)
  linalg.reduce { arith.addf } ins(%scores : !scores) outs(%sums : !rows) dimensions = [2]
  linalg.generic {indexing_maps = [#row, #cell], iterator_types = ["parallel", "parallel", "parallel"]} ins(%sums : !rows) outs(%scores : !scores) {
  ^bb0(%sum: f32, %score: f32):
    %0 = arith.divf %score, %sum : f32
    linalg.yield %0 : f32
  }
  linalg.fill ins(%zero : f32) outs(%out : !heads)
  linalg.batch_matmul ins(%scores, %v : !scores, !heads) outs(%out : !heads)
  memref.dealloc %scores : !scores
  memref.dealloc %peaks : !rows
  memref.dealloc %sums : !rows
  return
}
