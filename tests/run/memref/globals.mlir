memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global @counter : memref<i64> = dense<41> {alignment = 4096}
memref.global @blank : memref<3xf64> = uninitialized
memref.global "private" constant @halves : memref<4xf32> = dense<0.5>
memref.global "private" constant @flags : memref<3xi1> = dense<[true, false, true]>
memref.global "private" constant @bytes : memref<2xi16> = dense<"0x0100FEFF">
memref.global "private" constant @blob : memref<2xi32> = dense_resource<pair>
memref.global "private" constant @nothing : memref<2x0xi32> = dense<>

func.func private @printMemrefI32(memref<*xi32>)

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %table = memref.get_global @table : memref<2x3xi32>
  %any = memref.cast %table : memref<2x3xi32> to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()

  %counter = memref.get_global @counter : memref<i64>
  %old = memref.load %counter[] : memref<i64>
  %new = arith.addi %old, %old : i64
  memref.store %new, %counter[] : memref<i64>
  %again = memref.get_global @counter : memref<i64>
  %read = memref.load %again[] : memref<i64>
  vector.print %read : i64
  %address = memref.extract_aligned_pointer_as_index %counter : memref<i64> -> index
  %page = arith.constant 4096 : index
  %rest = arith.remui %address, %page : index
  vector.print %rest : index

  %blank = memref.get_global @blank : memref<3xf64>
  %written = arith.constant 2.25 : f64
  memref.store %written, %blank[%c2] : memref<3xf64>
  %double = memref.load %blank[%c2] : memref<3xf64>
  vector.print %double : f64
  %halves = memref.get_global @halves : memref<4xf32>
  %half = memref.load %halves[%c2] : memref<4xf32>
  vector.print %half : f32
  %flags = memref.get_global @flags : memref<3xi1>
  %flag = memref.load %flags[%c2] : memref<3xi1>
  vector.print %flag : i1
  %bytes = memref.get_global @bytes : memref<2xi16>
  %short = memref.load %bytes[%c1] : memref<2xi16>
  vector.print %short : i16
  %blob = memref.get_global @blob : memref<2xi32>
  %word = memref.load %blob[%c1] : memref<2xi32>
  vector.print %word : i32
  %nothing = memref.get_global @nothing : memref<2x0xi32>
  %empty = memref.dim %nothing, %c1 : memref<2x0xi32>
  vector.print %empty : index
  return
}

{-# dialect_resources: { builtin: { pair: "0x040000000100000000010000" } } #-}
