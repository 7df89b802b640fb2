// A uniform number from 0 to `%most` inclusive. A seed gives the numbers that it gives upstream on Linux.
func.func private @uniform(%state: !llvm.ptr, %most: i64) -> i64 {
  %1 = arith.constant 1 : i64
  %32 = arith.constant 32 : i64
  %word_range = arith.constant 0x100000000 : i64
  %is_narrow = arith.cmpi ult, %most, %word_range : i64
  %result = scf.if %is_narrow -> i64 {
    // The top half of a product, drawn again in the few cases that would bias it.
    %range = arith.addi %most, %1 : i64
    %threshold = arith.remui %word_range, %range : i64
    %product = scf.while : () -> i64 {
      %word = func.call @word(%state) : (!llvm.ptr) -> i64
      %scaled = arith.muli %word, %range : i64
      %low = arith.remui %scaled, %word_range : i64
      %is_biased = arith.cmpi ult, %low, %threshold : i64
      scf.condition(%is_biased) %scaled : i64
    } do {
    ^bb0(%rejected: i64):
      scf.yield
    }
    %top = arith.shrui %product, %32 : i64
    scf.yield %top : i64
  } else {
    %most_high = arith.shrui %most, %32 : i64
    %number = scf.while : () -> i64 {
      %high = func.call @uniform(%state, %most_high) : (!llvm.ptr, i64) -> i64
      %low = func.call @word(%state) : (!llvm.ptr) -> i64
      %shifted = arith.shli %high, %32 : i64
      %both = arith.ori %shifted, %low : i64
      %is_too_large = arith.cmpi ugt, %both, %most : i64
      scf.condition(%is_too_large) %both : i64
    } do {
    ^bb0(%rejected: i64):
      scf.yield
    }
    scf.yield %number : i64
  }
  return %result : i64
}

// The next 32 bits of MT19937. Renewing one word a step gives the sequence of renewing all at once.
func.func private @word(%state: !llvm.ptr) -> i64 {
  %1 = arith.constant 1 : i32
  %7 = arith.constant 7 : i32
  %11 = arith.constant 11 : i32
  %15 = arith.constant 15 : i32
  %18 = arith.constant 18 : i32
  %397 = arith.constant 397 : i32
  %words = arith.constant 624 : i32
  %top_bit = arith.constant 0x80000000 : i32
  %other_bits = arith.constant 0x7fffffff : i32
  %matrix = arith.constant 0x9908b0df : i32
  %mask_7 = arith.constant 0x9d2c5680 : i32
  %mask_15 = arith.constant 0xefc60000 : i32

  %position_at = llvm.getelementptr %state[624] : (!llvm.ptr) -> !llvm.ptr, i32
  %here = llvm.load %position_at : !llvm.ptr -> i32
  %plus_1 = arith.addi %here, %1 : i32
  %plus_397 = arith.addi %here, %397 : i32
  %next = arith.remui %plus_1, %words : i32
  %far = arith.remui %plus_397, %words : i32
  llvm.store %next, %position_at : i32, !llvm.ptr
  %here_at = llvm.getelementptr %state[%here] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %next_at = llvm.getelementptr %state[%next] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %far_at = llvm.getelementptr %state[%far] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %here_word = llvm.load %here_at : !llvm.ptr -> i32
  %next_word = llvm.load %next_at : !llvm.ptr -> i32
  %far_word = llvm.load %far_at : !llvm.ptr -> i32

  %upper = arith.andi %here_word, %top_bit : i32
  %lower = arith.andi %next_word, %other_bits : i32
  %joined = arith.ori %upper, %lower : i32
  %half = arith.shrui %joined, %1 : i32
  %odd = arith.andi %joined, %1 : i32
  %twist = arith.muli %odd, %matrix : i32
  %twisted = arith.xori %half, %twist : i32
  %a = arith.xori %twisted, %far_word : i32
  llvm.store %a, %here_at : i32, !llvm.ptr

  %a_shifted = arith.shrui %a, %11 : i32
  %b = arith.xori %a, %a_shifted : i32
  %b_shifted = arith.shli %b, %7 : i32
  %b_masked = arith.andi %b_shifted, %mask_7 : i32
  %c = arith.xori %b, %b_masked : i32
  %c_shifted = arith.shli %c, %15 : i32
  %c_masked = arith.andi %c_shifted, %mask_15 : i32
  %d = arith.xori %c, %c_masked : i32
  %d_shifted = arith.shrui %d, %18 : i32
  %tempered = arith.xori %d, %d_shifted : i32
  %word = arith.extui %tempered : i32 to i64
  return %word : i64
}
