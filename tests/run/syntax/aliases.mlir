!number = i32
!row = vector<3x!number>
#step = 2 : !number
#values = dense<[1, 0x10, -3]> : !row
#double = affine_map<(d0) -> (d0 * 2)>
#place = loc("model.py":3:14)

builtin.module @outer attributes {other.note = #double, "other.any name" = [unit, {key = @a::@b}, distinct[0]<1>]} {
  func.func @main() attributes {other.types = [tuple<i1, none>, f80, (i1) -> ()], other.bits = array<i1: true>} {
    %step = arith.constant #step loc(#place)
    %row.0-$ = arith.constant {other.text = "a \"quoted\" }\0A"} #values loc(callsite("f"(#place) at fused[#place, unknown]))
    %0 = "arith.addi"(%step, %step) <{overflowFlags = #arith.overflow<nsw>}> {other.flag} : (!number, i32) -> !number
    "vector.print"(%0) : (i32) -> () loc(#later)
    vector.print %row.0-$ : !row loc("model.py":1:2 to 3:4)
    "cf.br"(%0)[^next] : (i32) -> ()
  ^next(%1: i32 loc(#later)):
    %2 = arith.index_cast %1 : i32 to index
    %3 = affine.apply #double(%2)
    vector.print %3 : index
    return
  } loc(#later)
}
#later = loc("model.py":9:1)
