memref.global "private" constant @blob : memref<2xi16> = dense_resource<weights>

func.func @main() {
  %hex = arith.constant dense<"0x0100FEFF0300"> : vector<3xi16>
  vector.print %hex : vector<3xi16>
  %hex_splat = arith.constant dense<"0x0000C03F"> : vector<2xf32>
  vector.print %hex_splat : vector<2xf32>
  %truths = arith.constant dense<[true, false, 1]> : vector<3xi1>
  vector.print %truths : vector<3xi1>
  %floats = arith.constant dense<[1., -2.5E+1, 1.0e-3, 0xFF800000]> : vector<4xf32>
  vector.print %floats : vector<4xf32>
  %wrapped = arith.constant 255 : i8
  vector.print %wrapped : i8
  %point = arith.constant dense<4> : vector<i64>
  vector.print %point : vector<i64>
  %blob = memref.get_global @blob : memref<2xi16>
  %second = affine.load %blob[1] : memref<2xi16>
  vector.print %second : i16
  vector.print str "tab\t, quote\", \C3\A9 // no comment\n"
  return
}

{-#
  dialect_resources: {
    builtin: {
      weights: "0x0200000001000201"
    }
  },
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(cse)",
      verify_each: true
    }
  }
#-}
