// upstream: cannot, because it has scalable vectors only on CPUs with such registers.

memref.global "private" @table : memref<2x6xi32> = dense<[[1, 2, 3, 4, 5, 6], [10, 20, 30, 40, 50, 60]]>

func.func private @doubled(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %sum = arith.addi %x, %x : vector<[4]xi32>
  return %sum : vector<[4]xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %zero = arith.constant 0 : i32
  %table = memref.get_global @table : memref<2x6xi32>
  %scale = vector.vscale
  %lanes = arith.muli %scale, %c4 : index
  vector.print %lanes : index

  %total = scf.for %i = %c0 to %c6 step %lanes iter_args(%sum = %zero) -> i32 {
    %left = arith.subi %c6, %i : index
    %mask = vector.create_mask %left : vector<[4]xi1>
    %x = vector.transfer_read %table[%c1, %i], %zero, %mask : memref<2x6xi32>, vector<[4]xi32>
    %y = func.call @doubled(%x) : (vector<[4]xi32>) -> vector<[4]xi32>
    %next = vector.mask %mask { vector.reduction <add>, %y, %sum : vector<[4]xi32> into i32 } : vector<[4]xi1> -> i32
    scf.yield %next : i32
  }
  vector.print %total : i32

  %first_row = vector.constant_mask [1, 4] : vector<2x[4]xi1>
  %columns = vector.transfer_read %table[%c0, %c0], %zero, %first_row {permutation_map = affine_map<(r, c) -> (c, r)>}
      : memref<2x6xi32>, vector<[4]x2xi32>
  %rows = vector.transpose %columns, [1, 0] : vector<[4]x2xi32> to vector<2x[4]xi32>
  vector.print %rows : vector<2x[4]xi32>
  %row = vector.extract %rows[0] : vector<[4]xi32> from vector<2x[4]xi32>
  %pair = arith.constant dense<[7, 8]> : vector<2xi32>
  %outer = vector.outerproduct %pair, %row : vector<2xi32>, vector<[4]xi32>
  %sums = vector.multi_reduction <add>, %outer, %row [0] : vector<2x[4]xi32> to vector<[4]xi32>
  %both = vector.contract {iterator_types = ["parallel", "reduction"], indexing_maps = [
      affine_map<(i, k) -> (k, i)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]}
      %rows, %pair, %sums : vector<2x[4]xi32>, vector<2xi32> into vector<[4]xi32>
  %long = vector.interleave %row, %both : vector<[4]xi32> -> vector<[8]xi32>
  %changed = vector.scalable.insert %pair, %long[2] : vector<2xi32> into vector<[8]xi32>
  vector.print %changed : vector<[8]xi32>
  %upper = vector.scalable.extract %changed[4] : vector<[4]xi32> from vector<[8]xi32>
  vector.print %upper : vector<[4]xi32>

  // These fit only where `vscale` is larger.
  %is_long = arith.cmpi ugt, %scale, %c1 : index
  scf.if %is_long {
    %past = vector.scalable.insert %pair, %row[6] : vector<2xi32> into vector<[4]xi32>
    %eight = vector.scalable.extract %past[0] : vector<8xi32> from vector<[4]xi32>
    vector.print %eight : vector<8xi32>
  }
  return
}
