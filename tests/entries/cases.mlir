memref.global "private" @kept : memref<1xmemref<2xi32>> = uninitialized

// The lookup is a kernel, with temporaries alive around it.
func.func @lookup(%table: tensor<8x512xf32>, %ids: tensor<?xi32>) -> tensor<?x512xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %ids, %c0 : tensor<?xi32>
  %twice = arith.addf %table, %table : tensor<8x512xf32>
  %rows = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    %id = tensor.extract %ids[%i] : tensor<?xi32>
    %row = arith.index_cast %id : i32 to index
    %x = tensor.extract %twice[%row, %j] : tensor<8x512xf32>
    tensor.yield %x : f32
  } : tensor<?x512xf32>
  return %rows : tensor<?x512xf32>
}

func.func @first(%x: memref<?x3xf32, strided<[?, 2], offset: 1>>, %any: tensor<*xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %first = memref.load %x[%c0, %c0] : memref<?x3xf32, strided<[?, 2], offset: 1>>
  return %first : f32
}

func.func private @expect_positive(%x: i32) -> vector<8xi32> {
  %zero = arith.constant 0 : i32
  %is_positive = arith.cmpi sgt, %x, %zero : i32
  cf.assert %is_positive, "100% %lld wrong"
  %lanes = vector.broadcast %x : i32 to vector<8xi32>
  return %lanes : vector<8xi32>
}

// It holds more blocks than the record of a call has room for, and fails through an address.
func.func @descend(%depth: i32, %last: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %cell = memref.alloc() : memref<i32>
  memref.store %depth, %cell[] : memref<i32>
  %is_last = arith.cmpi eq, %depth, %zero : i32
  %below = scf.if %is_last -> i32 {
    %test = func.constant @expect_positive : (i32) -> vector<8xi32>
    %lanes = func.call_indirect %test(%last) : (i32) -> vector<8xi32>
    %lane = vector.extract %lanes[7] : i32 from vector<8xi32>
    scf.yield %lane : i32
  } else {
    %less = arith.subi %depth, %one : i32
    %sum = func.call @descend(%less, %last) : (i32, i32) -> i32
    scf.yield %sum : i32
  }
  %own = memref.load %cell[] : memref<i32>
  memref.dealloc %cell : memref<i32>
  %sum = arith.addi %below, %own : i32
  return %sum : i32
}

// The buffer outlasts the failure.
func.func @keep(%x: i32) {
  %c0 = arith.constant 0 : index
  %kept = memref.get_global @kept : memref<1xmemref<2xi32>>
  %buffer = memref.alloc() : memref<2xi32>
  memref.store %x, %buffer[%c0] : memref<2xi32>
  memref.store %buffer, %kept[%c0] : memref<1xmemref<2xi32>>
  %lanes = call @expect_positive(%x) : (i32) -> vector<8xi32>
  return
}

func.func @release() -> i32 {
  %c0 = arith.constant 0 : index
  %kept = memref.get_global @kept : memref<1xmemref<2xi32>>
  %buffer = memref.load %kept[%c0] : memref<1xmemref<2xi32>>
  %x = memref.load %buffer[%c0] : memref<2xi32>
  memref.dealloc %buffer : memref<2xi32>
  return %x : i32
}

func.func private @look(memref<2000xi32>) attributes {llvm.emit_c_interface}

// Only the source's word makes this parallel, and each iteration allocates.
func.func @each(%x: memref<64xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  scf.parallel (%i) = (%c0) to (%c64) step (%c1) {
    %own = memref.alloc() : memref<2000xi32>
    %value = memref.load %x[%i] : memref<64xi32>
    func.call @look(%own) : (memref<2000xi32>) -> ()
    %lanes = func.call @expect_positive(%value) : (i32) -> vector<8xi32>
    %twice = arith.addi %value, %value : i32
    memref.store %twice, %x[%i] : memref<64xi32>
    memref.dealloc %own : memref<2000xi32>
  }
  return
}

// Its threads pack panels.
func.func @product(%a: tensor<96x200xf32>, %b: tensor<200x200xf32>) -> tensor<96x200xf32> {
  %zeros = arith.constant dense<0.0> : tensor<96x200xf32>
  %c = linalg.matmul_transpose_b ins(%a, %b : tensor<96x200xf32>, tensor<200x200xf32>)
    outs(%zeros : tensor<96x200xf32>) -> tensor<96x200xf32>
  return %c : tensor<96x200xf32>
}

func.func private @make() -> memref<4xf32> attributes {llvm.emit_c_interface}

// The buffer is from C.
func.func @receive(%x: i32) {
  %made = call @make() : () -> memref<4xf32>
  %lanes = call @expect_positive(%x) : (i32) -> vector<8xi32>
  memref.dealloc %made : memref<4xf32>
  return
}

func.func @aligned() -> (memref<16xf32>, index) {
  %c64 = arith.constant 64 : index
  %buffer = memref.alloc() {alignment = 64} : memref<16xf32>
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<16xf32> -> index
  %rest = arith.remui %address, %c64 : index
  return %buffer, %rest : memref<16xf32>, index
}
