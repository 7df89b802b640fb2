memref.global constant @table : memref<2x3xi16> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global @result : memref<f64> = dense<0.5>
memref.global @class : memref<i8> = dense<1>
memref.global @"*/ a\0A\"global\" ??/" : memref<i8> = dense<1>

func.func @"*/ not\0Aa \"name\" /* \\"() { return }
func.func @takes_half(%x: f16) { return }
func.func @takes_vectors(%x: memref<2xvector<4xf32>>) { return }

func.func private @first(%x: memref<2x2xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %first = memref.load %x[%c0, %c0] : memref<2x2xf32>
  return %first : f32
}

func.func private @assign(%from: memref<2x2xf32>, %to: memref<2x2xf32>) {
  memref.copy %from, %to : memref<2x2xf32> to memref<2x2xf32>
  return
}

// Named as a keyword of Rust. What it reads and writes shows only in the functions that it calls.
func.func @move(%from: memref<2x2xf32>, %to: memref<2x2xf32>) -> f32 {
  call @assign(%from, %to) : (memref<2x2xf32>, memref<2x2xf32>) -> ()
  %first = call @first(%from) : (memref<2x2xf32>) -> f32
  return %first : f32
}

func.func @mixed(%x: memref<2xi32>, %z: complex<f32>) -> (i8, memref<2xi32>, complex<f32>, i1) {
  %copy = memref.alloc() {alignment = 64} : memref<2xi32>
  memref.copy %x, %copy : memref<2xi32> to memref<2xi32>
  %small = arith.constant -3 : i8
  %true = arith.constant true
  return %small, %copy, %z, %true : i8, memref<2xi32>, complex<f32>, i1
}

func.func @borrowed() -> memref<2x3xi16> {
  %table = memref.get_global @table : memref<2x3xi16>
  return %table : memref<2x3xi16>
}

func.func @twice() -> (memref<i8>, memref<i8>) {
  %cell = memref.alloc() : memref<i8>
  return %cell, %cell : memref<i8>, memref<i8>
}

func.func @rank(%x: memref<*xf32>) -> index {
  %rank = memref.rank %x : memref<*xf32>
  return %rank : index
}

func.func @is_odd(%x: i32) -> i1 {
  %bit = arith.trunci %x : i32 to i1
  return %bit : i1
}

func.func @second(%x: memref<?xf32, strided<[2], offset: 7>>) -> f32 {
  %c1 = arith.constant 1 : index
  %second = memref.load %x[%c1] : memref<?xf32, strided<[2], offset: 7>>
  return %second : f32
}

// Nothing but the type shows that the argument is only read.
func.func @duplicate(%x: tensor<*xf32>) -> tensor<*xf32> {
  return %x : tensor<*xf32>
}

func.func @count(%counts: tensor<3xi32> {jax.buffer_donor = true}, %at: index) -> (tensor<3xi32>, i32) {
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i32
  %exists = arith.cmpi ult, %at, %c3 : index
  cf.assert %exists, "no such count"
  %old = tensor.extract %counts[%at] : tensor<3xi32>
  %new = arith.addi %old, %one : i32
  %counted = tensor.insert %new into %counts[%at] : tensor<3xi32>
  return %counted, %old : tensor<3xi32>, i32
}
