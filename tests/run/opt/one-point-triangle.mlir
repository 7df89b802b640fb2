// The store to %out does not move with %i, which is parallel only because the triangle has a single point.
// remark: vectorised
func.func @corner(%a: memref<3x10x4xf16>, %out: memref<1x8xf64>, %k: f16) {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to affine_map<(d0) -> (d0)>(%i) {
      affine.for %l = 0 to 8 {
        affine.store %k, %a[%j, %l, %i] : memref<3x10x4xf16>
        %x = affine.load %a[%i + 1, %l, %j] : memref<3x10x4xf16>
        %wide = arith.extf %x : f16 to f64
        affine.store %wide, %out[%j, %l] : memref<1x8xf64>
      }
    }
  }
  return
}

memref.global "private" @a : memref<3x10x4xf16> = dense<2.5>
memref.global "private" @out : memref<1x8xf64> = dense<0.0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %k = arith.constant 1.0 : f16
  %a = memref.get_global @a : memref<3x10x4xf16>
  %out = memref.get_global @out : memref<1x8xf64>
  call @corner(%a, %out, %k) : (memref<3x10x4xf16>, memref<1x8xf64>, f16) -> ()
  %row = vector.load %out[%c0, %c0] : memref<1x8xf64>, vector<8xf64>
  vector.print %row : vector<8xf64>
  return
}
