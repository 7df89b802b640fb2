// A bound that is loaded inside a nest cannot be tested before it, so no transform may count on its being small.

func.func @triangles(%ranges: memref<3x2xindex>, %counts: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  affine.for %range = 0 to 3 {
    %first = memref.load %ranges[%range, %c0] : memref<3x2xindex>
    %end = memref.load %ranges[%range, %c1] : memref<3x2xindex>
    scf.for %k = %first to %end step %c1 {
      scf.for %j = %c0 to %k step %c1 {
        %old = memref.load %counts[%j] : memref<8xi32>
        %new = arith.addi %old, %one : i32
        memref.store %new, %counts[%j] : memref<8xi32>
      }
    }
  }
  return
}

// The number of steps, as a vector loop would work it out, wraps.
func.func @rows(%ranges: memref<3x2xindex>, %counts: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  affine.for %range = 0 to 3 {
    %first = memref.load %ranges[%range, %c0] : memref<3x2xindex>
    %end = memref.load %ranges[%range, %c1] : memref<3x2xindex>
    scf.for %at = %first to %end step %c1 {
      %j = arith.subi %at, %first : index
      %old = memref.load %counts[%j] : memref<8xi32>
      %new = arith.addi %old, %one : i32
      memref.store %new, %counts[%j] : memref<8xi32>
    }
  }
  return
}

// A panel for the loaded length would have a size that wraps.
func.func @products(%ranges: memref<3x2xindex>, %a: memref<16x8xi32>, %c: memref<16x16xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  affine.for %range = 0 to 3 {
    %first = memref.load %ranges[%range, %c0] : memref<3x2xindex>
    %end = memref.load %ranges[%range, %c1] : memref<3x2xindex>
    affine.for %i = 0 to 16 {
      affine.for %j = 0 to 16 {
        scf.for %at = %first to %end step %c1 {
          %k = arith.subi %at, %first : index
          %x = memref.load %a[%i, %k] : memref<16x8xi32>
          %y = memref.load %a[%j, %k] : memref<16x8xi32>
          %old = memref.load %c[%i, %j] : memref<16x16xi32>
          %product = arith.muli %x, %y : i32
          %new = arith.addi %old, %product : i32
          memref.store %new, %c[%i, %j] : memref<16x16xi32>
        }
      }
    }
  }
  return
}

memref.global "private" @empty : memref<3x2xindex> =
  dense<[[2, 7], [9223372036854775807, -9223372036854775808], [1, -9223372036854775808]]>
memref.global "private" @extreme : memref<3x2xindex> =
  dense<[[9223372036854775802, 9223372036854775807], [9223372036854775807, -9223372036854775808],
         [-9223372036854775808, -9223372036854775805]]>
memref.global "private" @counts : memref<8xi32> = dense<0>
memref.global "private" @a : memref<16x8xi32> = dense<3>
memref.global "private" @c : memref<16x16xi32> = dense<0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c15 = arith.constant 15 : index
  %empty = memref.get_global @empty : memref<3x2xindex>
  %extreme = memref.get_global @extreme : memref<3x2xindex>
  %counts = memref.get_global @counts : memref<8xi32>
  call @triangles(%empty, %counts) : (memref<3x2xindex>, memref<8xi32>) -> ()
  call @rows(%extreme, %counts) : (memref<3x2xindex>, memref<8xi32>) -> ()
  %all = vector.load %counts[%c0] : memref<8xi32>, vector<8xi32>
  vector.print %all : vector<8xi32>
  %a = memref.get_global @a : memref<16x8xi32>
  %c = memref.get_global @c : memref<16x16xi32>
  call @products(%extreme, %a, %c) : (memref<3x2xindex>, memref<16x8xi32>, memref<16x16xi32>) -> ()
  %corner = memref.load %c[%c15, %c15] : memref<16x16xi32>
  vector.print %corner : i32
  return
}
