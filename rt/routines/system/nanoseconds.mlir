func.func @$NAME() -> i64 {
  %now = call @now() : () -> i64
  return %now : i64
}
