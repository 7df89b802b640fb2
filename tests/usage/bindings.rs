//! Programs in C, C++ and Rust that call `bindings.mlir` through what memrefc writes for them.

use crate::{ROOT, Shell};

const STRICT: &str = "-Wall -Wextra -pedantic -Werror -I. -I\"$ROOT/rt/include\"";

fn with_headers(flags: &str) -> Shell {
    let shell = Shell::new();
    shell.run(&format!("memrefc \"$ROOT/tests/usage/bindings.mlir\" --header bindings.h {flags}"));
    shell.run(&format!("memrefc \"$ROOT/examples/c/smooth.mlir\" --header smooth.h {flags}"));
    shell.write("main.c", include_str!("bindings.c"));
    shell
}

#[test]
fn headers_are_clean_c99() {
    with_headers("").run(&format!("cc -std=c99 {STRICT} main.c bindings.o -o main; ./main"));
}

#[test]
#[ignore = "needs C++ compilers and valgrind"]
fn headers_are_clean_cpp_and_free_all() {
    let shell = with_headers("");
    for compiler in ["c++", "clang++-22"] {
        shell.run(&format!("{compiler} -std=c++17 {STRICT} -x c++ main.c -x none bindings.o -o main"));
        shell.run("valgrind --quiet --leak-check=full --error-exitcode=1 ./main");
    }
}

#[test]
#[ignore = "needs qemu and cross compilers"]
fn headers_hold_on_other_instruction_sets() {
    for isa in ["aarch64", "riscv64", "s390x"] {
        let shell = with_headers(&format!("--target {isa}-linux-gnu"));
        shell.run(&format!("{isa}-linux-gnu-gcc -O2 -static {STRICT} main.c bindings.o -o main; qemu-{isa} ./main"));
    }
}

#[test]
fn descriptors_follow_the_width_of_index() {
    let shell = with_headers("--index-bits 32");
    let body = "float x[] = {4, 8, 4}; memref32_1d_f32 in = memref32_1d_f32_of(x, 3), out;
        _mlir_ciface_smooth(&out, &in); return out.sizes[0] != 1 || out.aligned[0] != 6;";
    shell.write("main.c", format!("#include \"smooth.h\"\nint main(void) {{ {body} }}\n"));
    shell.run(&format!("cc {STRICT} main.c smooth.o -o main; ./main"));
}

#[test]
fn only_a_fresh_result_can_be_freed() {
    let header = with_headers("").run("cat bindings.h");
    let helpers = ["mixed_free", "borrowed_free", "borrowed_plain", "twice_free"];
    assert_eq!(helpers.map(|name| header.contains(name)), [true, false, false, false]);
    assert!(header.contains("float move_plain(const float *arg0, float *arg1)"));
    assert!(header.contains("@duplicate : (tensor<*xf32>) -> (tensor<*xf32>)\n   arg0 is only read."));
    assert_eq!(header.matches("Not declared").count(), 4);
}

/// A module whose names are also those of the header's own parts, of the language and of its library.
fn with_awkward_names() -> Shell {
    let globals = "memref_1d_f32 memref_2d_f32_of memref_ptr copy_free copy_plain int32_t uint_least8_t NULL INT8_MAX \
        __int128 _Bool class defined index random div gamma y1 result arg0 weights_t Weights";
    let globals = globals.split(' ').map(|name| format!("memref.global @{name} : memref<1xi32> = dense<1>\n"));
    let functions = ["copy", "__builtin", "_mlir_ciface_other", "other_free"].map(|name| {
        format!(
            "func.func @{name}(%a: memref<4xf32>) -> memref<4xf32> {{
               %b = memref.alloc() : memref<4xf32>
               return %b : memref<4xf32>
             }}\n"
        )
    });
    let shell = Shell::with("names.mlir", globals.chain(functions).collect::<String>());
    let sum = "random[0] + div[0] + gamma[0] + y1[0] + result[0] + weights_t[0] + Weights[0]";
    let body = format!("float a[4] = {{0}}, b[4]; copy_plain(a, b); return {sum} != 7;");
    shell.write("main.c", format!("#include \"names.h\"\nint main(void) {{ {body} }}\n"));
    shell.run("memrefc names.mlir --header names.h");
    shell
}

#[test]
fn a_header_compiles_whatever_the_names() {
    with_awkward_names().run(&format!("cc {STRICT} main.c names.o -o main; ./main"));
}

#[test]
#[ignore = "needs C++ compilers and mingw-w64"]
fn other_compilers_take_those_names_too() {
    let shell = with_awkward_names();
    for compiler in ["c++ -x c++", "clang-22", "clang++-22 -x c++", "x86_64-w64-mingw32-gcc"] {
        shell.run(&format!("{compiler} {STRICT} -fsyntax-only main.c"));
    }
}

#[test]
fn rust_declares_a_weak_definition_of_two_files_once() {
    let source = "llvm.mlir.global weak @shared(1 : i32) : i32  llvm.func weak @hook() { llvm.return }";
    let shell = Shell::with("weak.mlir", source);
    let file = shell.path("weak.mlir");
    memrefc::Build::new().file(&file).file(&file).out_dir(shell.path("")).compile("weak").unwrap();
    shell.run("rustc --edition 2024 --crate-type lib --emit metadata weak.rs");
}

/// If anything brought in `std`, there would be two handlers.
#[test]
fn rust_needs_no_std_on_bare_metal() {
    let user = r#"#![no_std]
        include!("bare.rs");
        #[panic_handler]
        fn stop(_: &core::panic::PanicInfo) -> ! { loop {} }"#;
    let shell = Shell::with("user.rs", user);
    let options = memrefc::Options::new().target("aarch64-unknown-none");
    let build = memrefc::Build::new().file("tests/usage/bindings.mlir").options(options);
    build.out_dir(shell.path("")).compile("bare").unwrap();
    let check = "rustc --edition 2024 --crate-type lib --emit metadata";
    shell.run(&format!(
        "{check} --crate-name memrefc_rt \"$ROOT/rt/src/lib.rs\"; {check} -L . --extern memrefc_rt user.rs"
    ));
}

#[test]
fn rust_calls_what_build_makes() {
    let shell = Shell::new();
    let files = ["tests/usage/bindings.mlir", "examples/c/smooth.mlir"].map(|name| format!("{ROOT}/{name}"));
    memrefc::Build::new().file(&files[0]).file(&files[1]).out_dir(shell.path("")).compile("both").unwrap();
    shell.run("rustc --edition 2024 --crate-type lib --crate-name memrefc_rt \"$ROOT/rt/src/lib.rs\"");
    for edition in ["2021", "2024"] {
        let flags = format!("--edition {edition} -D warnings -L . --extern memrefc_rt -l static=both -o main");
        shell.run(&format!("OUT_DIR=$PWD rustc {flags} \"$ROOT/tests/usage/bindings_user.rs\"; ./main"));
    }
}
