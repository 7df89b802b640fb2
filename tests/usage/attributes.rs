//! What a module says of its machine, and volatile accesses, as a C caller sees them.

use crate::Shell;

const NARROW: &str = "
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  func.func @length(%m: memref<?xf32>) -> index attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %size = memref.dim %m, %c0 : memref<?xf32>
    return %size : index
  }
}";

const CALLER: &str = "
struct descriptor { float *allocated, *aligned; INDEX offset, size, stride, spare[4]; };
INDEX _mlir_ciface_length(struct descriptor *);
int main(void) { struct descriptor m = {0, 0, 0, 7, 1}; return _mlir_ciface_length(&m) != 7; }";

#[test]
fn a_data_layout_sets_the_width_of_index_unless_a_flag_does() {
    let shell = Shell::with("narrow.mlir", NARROW);
    shell.write("main.c", CALLER);
    shell.run("memrefc narrow.mlir; cc -DINDEX=int main.c narrow.o; ./a.out");
    shell.run("memrefc narrow.mlir --index-bits 64; cc -DINDEX='long long' main.c narrow.o; ./a.out");
}

#[test]
fn a_triple_must_be_this_machine_unless_a_flag_names_the_target() {
    let shell = Shell::with("other.mlir", r#"module attributes {llvm.target_triple = "ppc64le-redhat-linux"} {}"#);
    shell.refuses("memrefc other.mlir", "--target");
    shell.run("memrefc other.mlir --target aarch64-linux-gnu; memrefc other.mlir --cpu native");
    shell.write("own.mlir", format!("module attributes {{llvm.target_triple = \"{}\"}} {{}}", target_lexicon::HOST));
    shell.run("memrefc own.mlir");
}

/// Only the last lanes lie in the page that may not be read.
#[test]
fn an_unused_volatile_load_reads_all_its_bytes() {
    const TOUCH: &str = "
    llvm.func @touch(%p: !llvm.ptr) {
      %lanes = llvm.load volatile %p : !llvm.ptr -> vector<8xi32>
      llvm.return
    }";
    const MAIN: &str = "
    #include <signal.h>
    #include <sys/mman.h>
    #include <unistd.h>
    void touch(void *);
    static void faulted(int number) { _exit(0); }
    int main(void) {
      long page = sysconf(_SC_PAGESIZE);
      char *start = mmap(0, 2 * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      mprotect(start + page, page, PROT_NONE);
      touch(start + page - 32);
      signal(SIGSEGV, faulted);
      signal(SIGBUS, faulted);
      touch(start + page - 28);
      return 1;
    }";
    let shell = Shell::with("touch.mlir", TOUCH);
    shell.write("main.c", MAIN);
    shell.run("for level in -O0 -O2; do memrefc $level touch.mlir; cc main.c touch.o; ./a.out; done");
}
