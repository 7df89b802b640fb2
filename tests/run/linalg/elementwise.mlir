!f32 = memref<4xf32>
!i32 = memref<4xi32>
!i1 = memref<4xi1>

memref.global "private" constant @x : !f32 = dense<[-2.5, 0.5, 1.25, 3.5]>
memref.global "private" constant @y : !f32 = dense<[0.25, 1.0, 2.0, 9.0]>
memref.global "private" constant @m : !i32 = dense<[-7, 7, 100, -1]>
memref.global "private" constant @n : !i32 = dense<[2, -2, 9, 3]>
memref.global "private" constant @p : !i1 = dense<[true, true, false, false]>

func.func @main() {
  %x = memref.get_global @x : !f32
  %y = memref.get_global @y : !f32
  %m = memref.get_global @m : !i32
  %n = memref.get_global @n : !i32
  %p = memref.get_global @p : !i1
  %out = memref.alloca() : !f32
  %int = memref.alloca() : !i32
  linalg.abs ins(%x : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.ceil ins(%x : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.erf ins(%x : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.exp ins(%x : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.floor ins(%x : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.negf ins(%x : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.reciprocal ins(%x : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.round ins(%x : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.square ins(%x : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.tanh ins(%x : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.log ins(%y : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.rsqrt ins(%y : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.sqrt ins(%y : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()

  linalg.add ins(%y, %x : !f32, !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.sub ins(%y, %x : !f32, !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.mul ins(%y, %x : !f32, !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.div ins(%y, %x : !f32, !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.max ins(%y, %x : !f32, !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.min ins(%y, %x : !f32, !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.powf ins(%y, %x : !f32, !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()

  linalg.add ins(%m, %n : !i32, !i32) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()
  linalg.sub ins(%m, %n : !i32, !i32) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()
  linalg.mul ins(%m, %n : !i32, !i32) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()
  linalg.div ins(%m, %n : !i32, !i32) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()
  linalg.div_unsigned ins(%m, %n : !i32, !i32) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()
  linalg.max ins(%m, %n : !i32, !i32) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()
  linalg.min ins(%m, %n : !i32, !i32) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()

  linalg.select ins(%p, %x, %y : !i1, !f32, !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  %ten = arith.constant 10.0 : f32
  linalg.sub ins(%ten, %x : f32, !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()

  linalg.elementwise kind=#linalg.elementwise_kind<square> ins(%x : !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.elementwise kind=#linalg.elementwise_kind<div> ins(%x, %y : !f32, !f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
  linalg.elementwise kind=#linalg.elementwise_kind<max_unsigned> ins(%m, %n : !i32, !i32) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()
  linalg.elementwise kind=#linalg.elementwise_kind<min_unsigned> ins(%m, %n : !i32, !i32) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()
  linalg.elementwise kind=#linalg.elementwise_kind<select> ins(%p, %m, %n : !i1, !i32, !i32) outs(%int : !i32)
  call @show_i32(%int) : (!i32) -> ()
  linalg.elementwise kind=#linalg.elementwise_kind<sub>
    indexing_maps = [affine_map<(i) -> (3 - i)>, affine_map<(i) -> ()>, affine_map<(i) -> (i)>]
    ins(%x, %ten : !f32, f32) outs(%out : !f32)
  call @show_f32(%out) : (!f32) -> ()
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
