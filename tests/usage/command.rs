//! Flags, kinds of output and messages.

use crate::{ANSWER, Shell};

const CALLER: &str = "#include <stdio.h>\nint answer(void);\nint main(void) { printf(\"%d\", answer()); }";

#[test]
fn each_kind_links_under_its_default_name() {
    let shell = Shell::with("in.mlir", ANSWER);
    shell.write("main.c", CALLER);
    let shared = if cfg!(target_os = "macos") { "./in.dylib -Wl,-rpath,." } else { "./in.so" };
    for (kind, file) in [("obj", "in.o"), ("static", "in.a"), ("shared", shared)] {
        assert_eq!(shell.run(&format!("memrefc in.mlir --emit {kind}; cc main.c {file} -o main; ./main")), "42");
    }
    assert_eq!(shell.run("memrefc in.mlir --emit exe -e answer; ./in"), "42\n");
}

#[test]
fn listings_go_to_standard_output() {
    let shell = Shell::with("in.mlir", ANSWER);
    for kind in ["lir", "clif", "asm"] {
        assert!(shell.run(&format!("memrefc in.mlir --emit {kind}")).contains("@answer"));
    }
    assert_eq!(shell.listing(), "in.mlir");
}

#[test]
fn reads_and_writes_pipes() {
    Shell::with("in.mlir", ANSWER).run("memrefc in.mlir; cat in.mlir | memrefc - -o - | cmp - in.o");
}

#[test]
fn an_error_shows_its_place() {
    let shell = Shell::with("bad.mlir", "func.func @f() -> i32 {\n  return %x : i32\n}\n");
    shell.refuses("memrefc bad.mlir", "bad.mlir:2:10: error: ");
    shell.refuses("memrefc - < bad.mlir", "    2 |   return %x : i32\n      |          ^\n");
    shell.refuses("memrefc missing.mlir", "cannot read `missing.mlir`");
    assert_eq!(shell.output("memrefc bad.mlir --no-such-flag").status.code(), Some(2));
    assert_eq!(shell.listing(), "bad.mlir");
}

#[test]
fn no_argument_is_ignored() {
    let shell = Shell::with("in.mlir", ANSWER);
    for (arguments, complaint) in [
        ("in.mlir other.mlir", "there is one IN"),
        ("-O0 run in.mlir", "`run` has to come first"),
        ("in.mlir --list-ops", "cannot be used with"),
        ("in.mlir -Os", "0, 1, 2, 3"),
    ] {
        let output = shell.output(&format!("memrefc {arguments}"));
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(complaint), "{arguments}");
    }
}

#[test]
fn an_empty_file_gets_a_warning() {
    assert_eq!(Shell::new().run("true | memrefc - 2>&1"), "warning: `<stdin>` is empty\n");
}

#[test]
fn a_name_may_have_its_at_sign() {
    assert_eq!(Shell::with("in.mlir", ANSWER).run("memrefc run in.mlir --rename @answer=@other -e @other"), "42\n");
}

#[test]
fn colour_follows_the_environment() {
    let shell = Shell::new();
    let has_colour = |setting| shell.output(&format!("{setting} memrefc missing.mlir")).stderr.contains(&0x1b);
    assert_eq!(["", "CLICOLOR_FORCE=1", "CLICOLOR_FORCE=1 NO_COLOR=1"].map(has_colour), [false, true, false]);
}

#[test]
fn a_main_unlike_that_of_c_gets_a_warning_until_it_is_renamed() {
    let shell = Shell::with("in.mlir", "func.func @main(%x: f32) { return }");
    assert!(shell.run("memrefc in.mlir 2>&1").contains("in.mlir:1:1: warning: "));
    assert_eq!(shell.run("memrefc in.mlir --rename main=first --rename main=forward --header in.h 2>&1"), "");
    shell.write("main.c", "#include \"in.h\"\nint main(void) { _mlir_ciface_forward(1); return 0; }");
    shell.run("cc main.c in.o -o main; ./main");
    shell.refuses("memrefc in.mlir --rename mian=forward", "there is no `@mian`");
}

#[test]
fn only_a_public_global_without_a_value_is_left_to_the_linker() {
    let source = |visibility: &str| {
        format!(
            "memref.global {visibility} @cell : memref<i32>
            func.func @answer() -> i32 {{
              %cell = memref.get_global @cell : memref<i32>
              %value = memref.load %cell[] : memref<i32>
              return %value : i32
            }}"
        )
    };
    for (visibility, value) in [("", "42"), ("\"private\"", "0")] {
        let shell = Shell::with("in.mlir", source(visibility));
        shell.write("main.c", format!("{CALLER}\nint cell = 42;"));
        assert_eq!(shell.run("memrefc in.mlir; cc main.c in.o -o main; ./main"), value);
    }
}

#[test]
fn describes_itself() {
    let shell = Shell::new();
    assert!(shell.run("memrefc --version").contains("Cranelift 0."));
    assert!(shell.run("memrefc --list-targets").contains("aarch64-apple-darwin"));
    assert!(shell.run("memrefc --completions bash").contains("--check-bounds"));
}

#[test]
fn the_manual_names_every_flag() {
    let (help, manual) =
        (Shell::new().run("memrefc --help; memrefc run --help"), include_str!("../../docs/command-line.md"));
    let flags = help.split([' ', ',', '\n', '`']).filter(|word| word.starts_with("--"));
    assert_eq!(flags.filter(|flag| !manual.contains(flag)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn timings_name_the_stages() {
    let report = Shell::with("in.mlir", ANSWER).run("memrefc in.mlir --timings 2>&1");
    for row in ["parse", "lower", "optimize", "codegen", "write", "total", "peak memory"] {
        assert!(report.lines().any(|line| line.starts_with(row)), "no `{row}` in\n{report}");
    }
}
