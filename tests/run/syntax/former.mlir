// upstream: cannot, because these are the spellings of MLIR 13 to 19
!number = type f32

builtin.func @llabs(i64) -> i64

func @main() {
  %c0 = constant 0 : index
  %c1 = std.constant 1 : index
  %c7 = arith.constant 7 : index
  %half = constant -0.5 : !number
  %size = absf %half : f32
  %same = math.abs %half : f32
  %larger = arith.maxf %size, %half : f32
  %sum = addf %larger, %same : f32
  vector.print %sum : f32

  %total = scf.parallel (%i) = (%c0) to (%c7) step (%c1) init (%c0) -> index {
    scf.reduce(%i) : index {
    ^bb0(%a: index, %b: index):
      %next = addi %a, %b : index
      scf.reduce.return %next : index
    }
    scf.yield
  }
  %digits:2 = "affine.delinearize_index"(%total, %c7, %c7) : (index, index, index) -> (index, index)
  "affine.for"(%digits#0) ({
  ^bb0(%i: index):
    vector.print %i : index
    "affine.yield"() : () -> ()
  }) {lower_bound = affine_map<() -> (1)>, step = 1 : index, upper_bound = affine_map<()[n] -> (n)>} : (index) -> ()

  %function = constant @llabs : (i64) -> i64
  %minus = constant -9 : i64
  %nine = call_indirect %function(%minus) : (i64) -> i64
  %is_less = cmpi "slt", %minus, %nine : i64
  %picked = select %is_less, %nine, %minus : i64
  "std.cond_br"(%is_less, %picked)[^show, ^end] {operand_segment_sizes = dense<[1, 1, 0]> : vector<3xi32>} : (i1, i64) -> ()
^show(%value: i64):
  vector.print %value : i64
  br ^end
^end:
  std.return
}
