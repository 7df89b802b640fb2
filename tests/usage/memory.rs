//! Generated code under a `malloc` that fails, that counts, or that aligns no more than C asks.

use crate::Shell;

/// A program of `function` and `main.c`, which defines `__wrap_malloc` and may define `__wrap_free`.
fn build(function: &str, main: &str, level: &str) -> Shell {
    let shell = Shell::with("f.mlir", function);
    shell.write("main.c", format!("#include <stdio.h>\n{main}"));
    let wraps = if main.contains("__wrap_free") { "--wrap=malloc,--wrap=free" } else { "--wrap=malloc" };
    shell.run(&format!("memrefc f.mlir {level}; cc main.c f.o -Wl,{wraps}"));
    shell
}

const NO_MEMORY: &str = r#"
void *__wrap_malloc(size_t bytes) { return NULL; }
void keep(void *address) { printf("%d\n", address != NULL); }
void f(long);
int main(void) { f(1000); }"#;

/// A function whose `body` makes `%m`, and which hands the address of that to C.
fn keeping(body: &str) -> String {
    format!(
        "func.func private @keep(index)
         func.func private @rtsrand(index) -> index
         memref.global @given : memref<4xf32> = dense<1.0>
         func.func @f(%n: index) {{
           %given = memref.get_global @given : memref<4xf32>
           %open = memref.cast %given : memref<4xf32> to memref<?xf32>
           {body}
           %address = memref.extract_aligned_pointer_as_index %m : memref<?xf32> -> index
           call @keep(%address) : (index) -> ()
           return
         }}
         func.func private @erase(%m: memref<?xf32>) -> memref<*xf32> {{
           %erased = memref.cast %m : memref<?xf32> to memref<*xf32>
           return %erased : memref<*xf32>
         }}"
    )
}

#[test]
fn a_failed_allocation_of_the_compilers_stops_with_a_message() {
    let bodies = [
        "%t = tensor.empty(%n) : tensor<?xf32>
         %m = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>",
        "%t = bufferization.to_tensor %open restrict : memref<?xf32> to tensor<?xf32>
         %sum = arith.addf %t, %t : tensor<?xf32>
         %m = bufferization.to_buffer %sum : tensor<?xf32> to memref<?xf32>",
        "%m = memref.alloca(%n) : memref<?xf32>",
        "%m = bufferization.clone %open : memref<?xf32> to memref<?xf32>",
        "%erased = call @erase(%open) : (memref<?xf32>) -> memref<*xf32>
         %m = memref.cast %erased : memref<*xf32> to memref<?xf32>",
        "%generator = call @rtsrand(%n) : (index) -> index
         %m = memref.cast %given : memref<4xf32> to memref<?xf32>",
    ];
    for body in bodies {
        for level in ["-O0", "-O2"] {
            let output = build(&keeping(body), NO_MEMORY, level).output("./a.out");
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(!output.status.success() && said.starts_with("cannot allocate "), "{level} {body}\n{said}");
        }
    }
}

#[test]
fn a_failed_allocation_of_the_programs_gives_null() {
    let function = keeping("%m = memref.alloc(%n) {alignment = 64} : memref<?xf32>");
    assert_eq!(build(&function, NO_MEMORY, "-O2").run("./a.out"), "0\n");
}

/// Prints the most blocks that were live at once, and how many are left.
const COUNTING: &str = r#"
void *__real_malloc(size_t), __real_free(void *);
static int live, most;
void *__wrap_malloc(size_t bytes) { most += live++ == most; return __real_malloc(bytes); }
void __wrap_free(void *block) { live--; __real_free(block); }
void keep(char *address) { *address = 1; }
void f(long);
int main(void) { f(100); printf("%d %d", most, live); }"#;

#[test]
fn restoring_the_stack_frees_what_came_after_the_mark() {
    let function = "
        llvm.func @keep(!llvm.ptr)
        llvm.func @f(%n: i64) {
          %one = llvm.mlir.constant(1 : i64) : i64
          %before = llvm.alloca %n x i8 : (i64) -> !llvm.ptr
          llvm.br ^again(%one : i64)
        ^again(%i: i64):
          %mark = llvm.intr.stacksave : !llvm.ptr
          %sized = llvm.alloca %i x i8 : (i64) -> !llvm.ptr
          %fixed = llvm.alloca %one x i8 : (i64) -> !llvm.ptr
          llvm.call @keep(%sized) : (!llvm.ptr) -> ()
          llvm.call @keep(%fixed) : (!llvm.ptr) -> ()
          llvm.intr.stackrestore %mark : !llvm.ptr
          llvm.call @keep(%before) : (!llvm.ptr) -> ()
          %next = llvm.add %i, %one : i64
          %goes_on = llvm.icmp \"slt\" %i, %n : i64
          llvm.cond_br %goes_on, ^again(%next : i64), ^done
        ^done:
          llvm.return
        }";
    for level in ["-O0", "-O2"] {
        assert_eq!(build(function, COUNTING, level).run("./a.out"), "3 0");
    }
}

#[test]
fn a_carried_stack_buffer_is_freed_by_the_first_scope_that_it_does_not_leave() {
    let function = "
        func.func @f(%n: index) {
          affine.for %i = 0 to %n {
            %first = memref.alloca() : memref<i32>
            %last = affine.for %j = 0 to 3 iter_args(%old = %first) -> memref<i32> {
              %new = memref.alloca() : memref<i32>
              affine.yield %new : memref<i32>
            }
          }
          return
        }";
    assert_eq!(build(function, COUNTING, "-O0").run("./a.out"), "3 0");
}

#[test]
fn a_small_block_has_the_alignment_that_it_states() {
    let main = r#"
        void *__real_malloc(size_t);
        void *__wrap_malloc(size_t bytes) { return (char *)__real_malloc(2 * bytes) + (bytes < 16 ? bytes : 0); }
        void keep(size_t address) { printf("%zu\n", address % ALIGNMENT); }
        void f(long);
        int main(void) { f(1); }"#;
    for alignment in [8, 16] {
        let function = keeping(&format!("%m = memref.alloc(%n) {{alignment = {alignment}}} : memref<?xf32>"));
        let main = format!("#define ALIGNMENT {alignment}\n{main}");
        assert_eq!(build(&function, &main, "-O2").run("./a.out"), "0\n");
    }
}
