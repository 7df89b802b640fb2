// One layer of a transformer. Each `.N` becomes its number, and `%in` and `%out` get the names that chain the layers.
%mean.N = linalg.reduce { arith.addf } ins(%in : !matrix) outs(%zero_row : !row) dimensions = [1]
%means.N = linalg.broadcast ins(%mean.N : !row) outs(%empty : !matrix) dimensions = [1]
%scaled.N = linalg.div ins(%means.N, %width : !matrix, !matrix) outs(%empty : !matrix) -> !matrix
%centred.N = linalg.sub ins(%in, %scaled.N : !matrix, !matrix) outs(%empty : !matrix) -> !matrix
%squares.N = arith.mulf %centred.N, %centred.N : !matrix
%variance.N = linalg.reduce { arith.addf } ins(%squares.N : !matrix) outs(%zero_row : !row) dimensions = [1]
%factor.N = math.rsqrt %variance.N : !row
%factors.N = linalg.broadcast ins(%factor.N : !row) outs(%empty : !matrix) dimensions = [1]
%normal.N = arith.mulf %centred.N, %factors.N : !matrix
%q.N = linalg.matmul ins(%normal.N, %w : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
%k.N = linalg.matmul ins(%q.N, %w : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
%v.N = linalg.matmul ins(%k.N, %w : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
%transposed.N = linalg.transpose ins(%k.N : !matrix) outs(%empty : !matrix) permutation = [1, 0]
%scores.N = linalg.matmul ins(%q.N, %transposed.N : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
%shares.N = linalg.softmax dimension(1) ins(%scores.N : !matrix) outs(%empty : !matrix) -> !matrix
%attended.N = linalg.matmul ins(%shares.N, %v.N : !matrix, !matrix) outs(%normal.N : !matrix) -> !matrix
%hidden.N = linalg.matmul ins(%attended.N, %w : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
%active.N = linalg.max ins(%hidden.N, %zeros : !matrix, !matrix) outs(%empty : !matrix) -> !matrix
%update.N = linalg.matmul ins(%active.N, %w : !matrix, !matrix) outs(%normal.N : !matrix) -> !matrix
%out = arith.addf %update.N, %normal.N : !matrix
