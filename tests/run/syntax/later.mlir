// upstream: cannot, because these came after MLIR 22

module @later <{dlti = #dlti.map<"cores" = 2>}> {
  memref.global "private" @table : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]> alignment = 256
  memref.global "private" @spare : memref<4xf32> = uninitialized alignment = 32 {other.tag}

  func.func @accesses() {
    %c0 = arith.constant 0 : index
    %c255 = arith.constant 255 : index
    %table = memref.get_global @table : memref<4xf32>
    %small = memref.alloc() alignment = 128 {other.tag} : memref<4xf32>
    %large = memref.realloc %small alignment = 256 : memref<4xf32> to memref<8xf32>
    %stack = memref.alloca() alignment = 256 : memref<4xf32>
    %first = memref.extract_aligned_pointer_as_index %table : memref<4xf32> -> index
    %second = memref.extract_aligned_pointer_as_index %large : memref<8xf32> -> index
    %third = memref.extract_aligned_pointer_as_index %stack : memref<4xf32> -> index
    %both = arith.ori %first, %second : index
    %all = arith.ori %both, %third : index
    %low = arith.andi %all, %c255 : index
    vector.print %low : index

    %v = vector.load %table[%c0] alignment = 16 nontemporal = true : memref<4xf32>, vector<4xf32>
    vector.store %v, %stack[%c0] alignment = 16 : memref<4xf32>, vector<4xf32>
    %x = memref.load %table[%c0] alignment(4) nontemporal(true) invariant(true) : memref<4xf32>
    memref.store %x, %large[%c0] nontemporal(true) : memref<8xf32>
    %y = affine.load %stack[3] {alignment = 4} : memref<4xf32>
    %mask = vector.constant_mask [2] : vector<4xi1>
    %offsets = arith.constant dense<[3, 2, 1, 0]> : vector<4xi32>
    %turned = vector.gather %table[%c0] [%offsets], %mask, %v alignment = 4
      : memref<4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.maskedstore %stack[%c0], %mask, %turned alignment = 4 : memref<4xf32>, vector<4xi1>, vector<4xf32>
    %w = vector.maskedload %stack[%c0], %mask, %v alignment = 4
      : memref<4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.print %y : f32
    vector.print %w : vector<4xf32>
    memref.dealloc %large : memref<8xf32>
    return
  }

  func.func @vectors(%v: vector<4xf32>, %start: f32) {
    %part = vector.extract_strided_slice %v offsets = [1], sizes = [2], strides = [1] : vector<4xf32> to vector<2xf32>
    %whole = vector.insert_strided_slice %part, %v offsets = [2], strides = [1] : vector<2xf32> into vector<4xf32>
    %seed = vector.broadcast %start : f32 to vector<f32>
    %sums, %last = vector.scan <add>, %whole, %seed reduction_dim = 0, inclusive = true : vector<4xf32>, vector<f32>
    %most = vector.multi_reduction <maximumnumf>, %v, %start fastmath<nnan> [0] : vector<4xf32> to f32
    %least = vector.reduction <minimumnumf>, %v : vector<4xf32> into f32
    vector.print %sums : vector<4xf32>
    vector.print %most : f32
    vector.print %least : f32
    return
  }

  // The bounds lie on both sides of the highest bit.
  func.func @unsigned_bounds() {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %ones = arith.constant -1 : index
    %middle = arith.shrui %ones, %c1 : index
    %lower = arith.subi %middle, %c1 : index
    %upper = arith.addi %middle, %c2 : index
    scf.parallel unsigned (%i) = (%lower) to (%upper) step (%c2) {
      %distance = arith.subi %i, %lower : index
      vector.print %distance : index
    }
    return
  }

  func.func @main() {
    func.call @accesses() : () -> ()
    %v = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : vector<4xf32>
    %start = arith.constant 0.0 : f32
    func.call @vectors(%v, %start) : (vector<4xf32>, f32) -> ()
    func.call @unsigned_bounds() : () -> ()
    %truths = arith.constant dense<"0x01000001"> : vector<4xi1>
    vector.print %truths : vector<4xi1>
    return
  }
}
