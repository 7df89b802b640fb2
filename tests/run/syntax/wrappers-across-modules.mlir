// upstream: cannot, because it does not run several modules
module {
  func.func private @twice(i32) -> i32 attributes {llvm.emit_c_interface}
  func.func private @_mlir_ciface_square(i32) -> i32

  func.func @main() {
    %three = arith.constant 3 : i32
    %six = call @twice(%three) : (i32) -> i32
    vector.print %six : i32
    %nine = call @_mlir_ciface_square(%three) : (i32) -> i32
    vector.print %nine : i32
    return
  }
}

module {
  func.func @twice(%x: i32) -> i32 attributes {llvm.emit_c_interface} {
    %sum = arith.addi %x, %x : i32
    return %sum : i32
  }

  func.func @square(%x: i32) -> i32 attributes {llvm.emit_c_interface} {
    %product = arith.muli %x, %x : i32
    return %product : i32
  }
}
