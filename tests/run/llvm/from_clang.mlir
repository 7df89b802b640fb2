// What a module from Clang holds beside its code.
// upstream: cannot, because its code generator does not take `llvm.ssa.copy`.

#file = #llvm.di_file<"main.c" in "/">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C11, file = #file, isOptimized = false, emissionKind = Full>
#type = #llvm.di_subroutine_type<types = #llvm.di_null_type>
#main = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "main", file = #file, subprogramFlags = Definition, type = #type>
#variable = #llvm.di_local_variable<scope = #main, name = "x">
#label = #llvm.di_label<scope = #main, name = "done", file = #file, line = 9>
#scope = #llvm.alias_scope<id = distinct[2]<>, domain = <id = distinct[3]<>>>
!record = !llvm.struct<(i32, f80, i32)>

module {
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>]
  llvm.mlir.global internal @record() : !record {
    %long = llvm.mlir.constant(0.0 : f80) : f80
    %seven = llvm.mlir.constant(7 : i32) : i32
    %0 = llvm.mlir.zero : !record
    %1 = llvm.insertvalue %long, %0[1] : !record
    %2 = llvm.insertvalue %seven, %1[2] : !record
    llvm.return %2 : !record
  }
  llvm.mlir.global internal @longs(dense<0.0> : tensor<2xf128>) : !llvm.array<2 x f128>
  llvm.mlir.global appending @llvm.compiler.used() {section = "llvm.metadata"} : !llvm.array<1 x ptr> {
    %longs = llvm.mlir.addressof @longs : !llvm.ptr
    %0 = llvm.mlir.undef : !llvm.array<1 x ptr>
    %1 = llvm.insertvalue %longs, %0[0] : !llvm.array<1 x ptr>
    llvm.return %1 : !llvm.array<1 x ptr>
  }
  llvm.mlir.alias internal @last_field : i32 {
    %record = llvm.mlir.addressof @record : !llvm.ptr
    %field = llvm.getelementptr %record[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
    llvm.return %field : !llvm.ptr
  }
  llvm.mlir.alias external @increment : !llvm.func<i32 (ptr)> {
    %function = llvm.mlir.addressof @plus_one : !llvm.ptr
    llvm.return %function : !llvm.ptr
  }

  llvm.func internal @plus_one(%cell: !llvm.ptr) -> i32 {
    %one = llvm.mlir.constant(1 : i32) : i32
    %old = llvm.load %cell : !llvm.ptr -> i32
    %new = llvm.add %old, %one : i32
    llvm.store %new, %cell : i32, !llvm.ptr
    llvm.return %new : i32
  }

  llvm.func internal @by_value(%copy: !llvm.ptr {llvm.byval = !record}) -> i32 {
    %field = llvm.getelementptr %copy[0, 2] : (!llvm.ptr) -> !llvm.ptr, !record
    %new = llvm.call @plus_one(%field) : (!llvm.ptr) -> i32
    llvm.return %new : i32
  }

  llvm.func @main() {
    %record = llvm.mlir.addressof @record : !llvm.ptr
    %field = llvm.mlir.addressof @last_field : !llvm.ptr
    llvm.intr.dbg.declare #variable = %field : !llvm.ptr
    llvm.intr.experimental.noalias.scope.decl #scope
    %copied = llvm.call @by_value(%record) : (!llvm.ptr {llvm.byval = !record}) -> i32
    vector.print %copied : i32
    %increment = llvm.mlir.addressof @increment : !llvm.ptr
    %x = llvm.call %increment(%field) : !llvm.ptr, (!llvm.ptr) -> i32
    llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_stack_value]> = %x : i32
    vector.print %x : i32

    %line = llvm.mlir.constant(3 : i32) : i32
    %null = llvm.mlir.zero : !llvm.ptr
    %start = llvm.intr.invariant.start 4, %field : !llvm.ptr
    %0 = llvm.intr.launder.invariant.group %field : !llvm.ptr
    %1 = llvm.intr.strip.invariant.group %0 : !llvm.ptr
    %2 = llvm.load %1 : !llvm.ptr -> i32
    llvm.intr.invariant.end %start, 4, %field : !llvm.ptr
    %3 = llvm.intr.ssa.copy %2 : i32
    %4 = llvm.intr.expect.with.probability %3, %line, 0.25 : i32
    %5 = "llvm.intr.annotation"(%4, %null, %null, %line) : (i32, !llvm.ptr, !llvm.ptr, i32) -> i32
    %6 = "llvm.intr.ptr.annotation"(%field, %null, %null, %line, %null) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> !llvm.ptr
    "llvm.intr.var.annotation"(%6, %null, %null, %line, %null) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> ()
    vector.print %5 : i32
    %is_known = "llvm.intr.is.constant"(%line) : (i32) -> i1
    llvm.cond_br %is_known, ^done, ^stop
  ^stop:
    llvm.intr.debugtrap
    llvm.intr.ubsantrap <{failureKind = 3 : i8}>
    llvm.unreachable
  ^done:
    llvm.intr.dbg.label #label
    llvm.return
  }
}
