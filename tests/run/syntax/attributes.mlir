// upstream: cannot, because its runner does not read a `dlti.dl_spec`
// Hints, other tools' tags, and the parts of a data layout that no type here meets, change nothing.
module attributes {
  torch.debug_module_name = "tags",
  llvm.ident = "a front end", llvm.module_asm = [],
  llvm.data_layout = "m:e-p270:32:32-i64:64-f80:128-n8:16:32:64-S128",
  dlti.dl_spec = #dlti.dl_spec<
    #dlti.dl_entry<index, 64 : i32>, !llvm.ptr = dense<64> : vector<4xi64>, !llvm.ptr<270> = dense<32> : vector<4xi64>,
    i64 = dense<[32, 64]> : vector<2xi64>, "dlti.stack_alignment" = 128 : i64>
} {
  func.func private @twice(%n: i64 {llvm.noundef, jax.arg_info = "n"}) -> (i64 {jax.result_info = ""})
      attributes {no_inline, passthrough = ["nounwind", ["use-soft-float", "false"]]} {
    %sum = arith.addi %n, %n overflow<nsw> {test.tag, answer = 42} : i64
    return %sum : i64
  }

  func.func @main() {
    %n = arith.constant 21 : i64
    %cell = memref.alloca() : memref<i64>
    memref.store %n, %cell[] {nontemporal = true, alignment = 8} : memref<i64>
    %loaded = memref.load %cell[] : memref<i64>
    %answer = call @twice(%loaded) : (i64) -> i64
    vector.print %answer : i64
    return
  }
}
