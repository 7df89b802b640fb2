func.func private @show(%a: index) {
  %signed = index.casts %a : index to i64
  vector.print %signed : i64
  return
}

func.func private @arithmetic(%a: index, %b: index) {
  %add = index.add %a, %b
  call @show(%add) : (index) -> ()
  %sub = index.sub %a, %b
  call @show(%sub) : (index) -> ()
  %mul = index.mul %a, %b
  call @show(%mul) : (index) -> ()
  %divs = index.divs %a, %b
  call @show(%divs) : (index) -> ()
  %divu = index.divu %a, %b
  call @show(%divu) : (index) -> ()
  %ceildivs = index.ceildivs %a, %b
  call @show(%ceildivs) : (index) -> ()
  %ceildivu = index.ceildivu %a, %b
  call @show(%ceildivu) : (index) -> ()
  %floordivs = index.floordivs %a, %b
  call @show(%floordivs) : (index) -> ()
  %rems = index.rems %a, %b
  call @show(%rems) : (index) -> ()
  %remu = index.remu %a, %b
  call @show(%remu) : (index) -> ()
  %mins = index.mins %a, %b
  call @show(%mins) : (index) -> ()
  %minu = index.minu %a, %b
  call @show(%minu) : (index) -> ()
  %maxs = index.maxs %a, %b
  call @show(%maxs) : (index) -> ()
  %maxu = index.maxu %a, %b
  call @show(%maxu) : (index) -> ()
  %shl = index.shl %a, %b
  call @show(%shl) : (index) -> ()
  %shrs = index.shrs %a, %b
  call @show(%shrs) : (index) -> ()
  %shru = index.shru %a, %b
  call @show(%shru) : (index) -> ()
  %and = index.and %a, %b
  call @show(%and) : (index) -> ()
  %or = index.or %a, %b
  call @show(%or) : (index) -> ()
  %xor = index.xor %a, %b
  call @show(%xor) : (index) -> ()
  %eq = index.cmp eq(%a, %b)
  vector.print %eq : i1
  %ne = index.cmp ne(%a, %b)
  vector.print %ne : i1
  %slt = index.cmp slt(%a, %b)
  vector.print %slt : i1
  %sle = index.cmp sle(%a, %b)
  vector.print %sle : i1
  %sgt = index.cmp sgt(%a, %b)
  vector.print %sgt : i1
  %sge = index.cmp sge(%a, %b)
  vector.print %sge : i1
  %ult = index.cmp ult(%a, %b)
  vector.print %ult : i1
  %ule = index.cmp ule(%a, %b)
  vector.print %ule : i1
  %ugt = index.cmp ugt(%a, %b)
  vector.print %ugt : i1
  %uge = index.cmp uge(%a, %b)
  vector.print %uge : i1
  return
}

func.func private @casts(%a: i8) {
  %signed = index.casts %a : i8 to index
  vector.print %signed : index
  %unsigned = index.castu %a : i8 to index
  vector.print %unsigned : index
  %back = index.castu %signed : index to i16
  vector.print %back : i16
  return
}

func.func @main() {
  %a = index.constant -23
  %b = index.constant 5
  call @arithmetic(%a, %b) : (index, index) -> ()
  %byte = arith.constant -3 : i8
  call @casts(%byte) : (i8) -> ()
  %truth = index.bool.constant true
  vector.print %truth : i1
  %bits = index.sizeof
  vector.print %bits : index
  return
}
