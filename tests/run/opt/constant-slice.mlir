// A part of a constant that is rearranged at compile time, from the middle of its hex digits.
memref.global "private" constant @table : memref<3x4xi16> = dense<"0x010002000300040005000600070008000900100011001200">

func.func @main() {
  %table = memref.get_global @table : memref<3x4xi16>
  %row = memref.alloc() : memref<3xi16>
  affine.for %j = 0 to 3 {
    %x = affine.load %table[1, 3 - %j] : memref<3x4xi16>
    affine.store %x, %row[%j] : memref<3xi16>
  }
  affine.for %j = 0 to 3 {
    %x = affine.load %row[%j] : memref<3xi16>
    vector.print %x : i16
  }
  return
}
