//! The runtime's routines go into each object that calls them, and give way to the user's own.

use crate::Shell;

const SHOW: &str = "
func.func private @printI64(i64)
func.func @show(%n: i64) {
  call @printI64(%n) : (i64) -> ()
  return
}";

fn shell() -> Shell {
    let shell = Shell::with("show.mlir", SHOW);
    shell.write("main.c", "void show(long long); int main(void) { show(42); }");
    shell.write("own.c", "int puts(const char *); void printI64(long long n) { puts(\"own\"); }");
    shell
}

#[test]
fn two_objects_may_bring_the_same_routine() {
    let commands = "memrefc show.mlir; memrefc show.mlir --rename show=other -o other.o; cc main.c show.o other.o";
    assert_eq!(shell().run(&format!("{commands}; ./a.out")), "42");
}

#[test]
fn a_definition_in_another_object_wins() {
    assert_eq!(shell().run("memrefc show.mlir; cc main.c show.o own.c; ./a.out"), "own\n");
}

#[test]
fn without_the_runtime_a_library_can_supply_it() {
    let shell = shell();
    shell.run("memrefc show.mlir --no-runtime; cc -c own.c; ar rc libown.a own.o");
    shell.refuses("cc main.c show.o", "printI64");
    assert_eq!(shell.run("cc main.c show.o libown.a; ./a.out"), "own\n");
}
