//! The README's commands, and the projects in `examples/`. Those in Python are run by `python/tests`.

use crate::Shell;

const README: &str = include_str!("../../README.md");

/// With a copy of the examples, and of what they refer to.
fn checkout() -> Shell {
    let shell = Shell::new();
    shell.run("mkdir target; cp -R \"$ROOT/examples\" \"$ROOT/rt\" .");
    shell
}

fn block(language: &str) -> &'static str {
    README.split("```").skip(1).step_by(2).find_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).unwrap()
}

/// `.ci/run` runs it as it is written, with a release build.
#[test]
fn the_first_command_prints_what_the_readme_says() {
    assert_eq!(checkout().run(&block("sh").replace("cargo run --release --", "memrefc")), block("text"));
}

#[test]
fn the_session_in_the_readme_is_true() {
    let shell = checkout();
    for (command, printed) in block("console").split("$ ").filter_map(|exchange| exchange.split_once('\n')) {
        assert_eq!(shell.run(command), printed);
    }
}

#[test]
#[ignore = "needs make"]
fn c() {
    assert_eq!(checkout().run("make -s -j2 -C examples/c"), block("text"));
}

/// The answers are PyTorch's.
#[test]
#[ignore = "needs make"]
fn model() {
    let chances = [("0, 0", 0.911), ("0.7, -0.7", 0.328), ("1.5, 0.5", 0.002)];
    let lines = chances.map(|(point, chance)| format!("({point}) is inside with probability {chance}\n"));
    assert_eq!(checkout().run("make -s -C examples/model"), lines.concat());
}

#[test]
#[ignore = "needs CMake and a C++ compiler"]
fn cmake() {
    let shell = checkout();
    shell.run("cmake -S examples/cmake -B 'a build'; cmake --build 'a build' -j2");
    assert_eq!(shell.run("'a build/rotate'"), "(0, 1)\n(-2, 0)\n(-4, 3)\n");
}

#[test]
#[ignore = "needs make, qemu and cross compilers"]
fn cross() {
    for isa in ["aarch64", "riscv64", "s390x"] {
        let printed = checkout().run(&format!("make -s -C examples/cross ISA={isa}"));
        assert_eq!(printed, "the primes up to 13 multiply to 30030\n");
    }
}

#[test]
#[ignore = "builds the compiler again, as a build dependency"]
fn rust_and_rayon() {
    let shell = checkout();
    // The project's lock file keeps the versions of the crates.
    shell.run(
        "ln -s \"$ROOT/compiler\" \"$ROOT/README.md\" \"$ROOT/Cargo.toml\" .; cp \"$ROOT/Cargo.lock\" examples/rust",
    );
    shell.run("cp \"$ROOT/Cargo.lock\" examples/rayon");
    shell.run("ln -s \"$ROOT/tests\" \"$ROOT/benches\" \"$ROOT/python\" .");
    let run = format!("cd examples/rust; cargo run --quiet --target-dir '{}/rust'", env!("CARGO_TARGET_TMPDIR"));
    assert_eq!(shell.run(&run), "rows [6.0, 15.0]\ncolumns [5, 7, 9]\n");
    let kernel = String::from_utf8(shell.read("examples/rust/kernel.mlir")).unwrap();
    shell.write("examples/rust/kernel.mlir", kernel.replace("constant 0.0", "constant 1.0"));
    assert_eq!(shell.run(&run), "rows [7.0, 16.0]\ncolumns [6, 8, 10]\n");
    assert_eq!(shell.run(&run.replace("examples/rust", "examples/rayon")), "right: true, on rayon: true\n");
}
