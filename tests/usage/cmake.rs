//! `memrefc_add_library`.

use crate::Shell;

fn project(sources: &str) -> Shell {
    let lists = format!(
        "cmake_minimum_required(VERSION 3.20)
        project(app C)
        include($ENV{{ROOT}}/rt/cmake/memrefc.cmake)
        memrefc_add_library(kernels SOURCES {sources})
        add_executable(app main.c)
        target_link_libraries(app PRIVATE kernels)"
    );
    Shell::with("CMakeLists.txt", lists)
}

#[test]
#[ignore = "needs CMake"]
fn folders_tell_files_of_one_name_apart() {
    let shell = project("src/a/k.mlir src/b/deep/k.mlir src/k.mlir src/a/other.mlir src/a/../k.mlir");
    shell.run("mkdir -p src/a src/b/deep");
    let mut main = String::from("#include <stdio.h>\n");
    let files = [("a/k", "a/k"), ("b/deep/k", "b/deep/k"), ("k", "k"), ("a/other", "other")];
    for (number, (source, header)) in files.into_iter().enumerate() {
        let body = format!("%n = arith.constant {number} : i32\nreturn %n : i32");
        shell.write(&format!("src/{source}.mlir"), format!("func.func @f{number}() -> i32 {{ {body} }}"));
        main += &format!("#include \"{header}.h\"\nint (*g{number})(void) = _mlir_ciface_f{number};\n");
    }
    shell.write("main.c", main + "int main(void) { printf(\"%d%d%d%d\", g0(), g1(), g2(), g3()); }");
    shell.run("cmake -B build; cmake --build build");
    assert_eq!(shell.run("build/app"), "0123");
}

#[test]
#[ignore = "needs CMake"]
fn files_that_differ_only_in_extension_are_refused() {
    project("k.mlir k.txt").refuses("cmake -B build", "rename");
}
