!f32 = memref<4xf32>
!i32 = memref<4xi32>
!i1 = memref<4xi1>

memref.global "private" constant @x : !f32 = dense<[-2.5, 0.5, 1.25, 3.5]>
memref.global "private" constant @y : !f32 = dense<[0.25, 1.0, 2.0, 9.0]>
memref.global "private" constant @m : !i32 = dense<[-7, 7, 100, -1]>
memref.global "private" constant @p : !i1 = dense<[true, true, false, false]>

func.func @main() {
  %x = memref.get_global @x : !f32
  %y = memref.get_global @y : !f32
  %m = memref.get_global @m : !i32
  %p = memref.get_global @p : !i1
  %out = memref.alloca() : !f32
  %int = memref.alloca() : !i32
  linalg.copy ins(%m : !i32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%m : !i32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.copy ins(%x : !f32) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%y : !f32) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()
  linalg.copy ins(%p : !i1) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()

  %bytes = memref.alloca() : memref<4xi8>
  linalg.copy ins(%m : !i32) outs(%bytes : memref<4xi8>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%bytes : memref<4xi8>) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()
  %halves = memref.alloca() : memref<4xf16>
  linalg.copy ins(%x : !f32) outs(%halves : memref<4xf16>)
  linalg.copy ins(%halves : memref<4xf16>) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  %doubles = memref.alloca() : memref<4xf64>
  linalg.copy ins(%x : !f32) outs(%doubles : memref<4xf64>)
  linalg.copy ins(%doubles : memref<4xf64>) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()

  // On i1, a sum is `or` and a product is `and`.
  %odd = memref.alloca() : !i1
  %both = memref.alloca() : !i1
  linalg.copy ins(%m : !i32) outs(%odd : !i1)
  linalg.mul ins(%p, %odd : !i1, !i1) outs(%both : !i1)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%both : !i1) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()
  linalg.add ins(%p, %odd : !i1, !i1) outs(%both : !i1)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%both : !i1) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()

  %narrow = memref.alloca() : memref<4xcomplex<f32>>
  %sum = memref.alloca() : memref<complex<f64>>
  %one = complex.constant [0.0, 1.0] : complex<f64>
  %turn = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  linalg.copy ins(%m : !i32) outs(%narrow : memref<4xcomplex<f32>>)
  linalg.mul ins(%narrow, %turn : memref<4xcomplex<f32>>, complex<f32>) outs(%narrow : memref<4xcomplex<f32>>)
  linalg.fill ins(%one : complex<f64>) outs(%sum : memref<complex<f64>>)
  %wide = memref.alloca() : memref<4xcomplex<f64>>
  linalg.copy ins(%narrow : memref<4xcomplex<f32>>) outs(%wide : memref<4xcomplex<f64>>)
  linalg.dot ins(%wide, %wide : memref<4xcomplex<f64>>, memref<4xcomplex<f64>>) outs(%sum : memref<complex<f64>>)
  %total = memref.load %sum[] : memref<complex<f64>>
  %real = complex.re %total : complex<f64>
  %imaginary = complex.im %total : complex<f64>
  vector.print %real : f64
  vector.print %imaginary : f64
  return
}

func.func @show_f32(%cells: !f32) {
  %any = memref.cast %cells : !f32 to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  return
}
func.func private @printMemrefF32(memref<*xf32>)

func.func @show_i32(%cells: !i32) {
  %any = memref.cast %cells : !i32 to memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  return
}
func.func private @printMemrefI32(memref<*xi32>)
