// `debugging.rs` names lines of this file.

func.func private @putchar(i32) -> i32

func.func private @inner(%letter: i32) -> i32 {
  %first = call @putchar(%letter) : (i32) -> i32
  %second = call @putchar(%first) : (i32) -> i32
  %none = arith.subi %first, %second : i32
  return %none : i32
}

func.func @main() -> i32 {
  %letter = arith.constant 65 : i32
  %status = call @inner(%letter) : (i32) -> i32
  return %status : i32
}
