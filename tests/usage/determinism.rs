//! The object depends on the program and the flags, and on nothing else.

use crate::Shell;

const SMOOTH: &str = include_str!("../../examples/c/smooth.mlir");

/// Enough functions for several threads.
fn many_functions() -> String {
    let copy = |number| {
        ["@smooth", "@weights", "@calls"]
            .iter()
            .fold(SMOOTH.into(), |text: String, name| text.replace(name, &format!("{name}{number}")))
    };
    (0..12).map(copy).collect()
}

#[test]
fn threads_folders_and_the_environment_do_not_matter() {
    let shell = Shell::with("in.mlir", many_functions());
    shell.run("mkdir elsewhere; cp in.mlir elsewhere/renamed.mlir");
    for flags in ["-O0", "-O2", "--emit static", "--target aarch64-apple-darwin", "--target x86_64-pc-windows-msvc"] {
        shell.run(&format!("memrefc in.mlir -j1 -o first --header first.h {flags}"));
        for start in [
            "memrefc in.mlir -j8",
            "cd elsewhere; memrefc \"$PWD/renamed.mlir\" -j3",
            "env -i LANG=de_DE.UTF-8 TZ=Asia/Tokyo RAYON_NUM_THREADS=5 \"$(command -v memrefc)\" - < in.mlir",
        ] {
            shell.run(&format!("here=$PWD; {start} -o \"$here/second\" --header \"$here/second.h\" {flags}"));
            shell.run("cmp first second; cmp first.h second.h; rm second second.h");
        }
    }
}

#[test]
fn an_editor_s_habits_do_not_matter() {
    let object = |text: &str| memrefc::compile(text, &memrefc::Options::new()).unwrap().bytes().to_vec();
    let variants = [
        SMOOTH.replace('\n', "\r\n"),
        SMOOTH.replace("  ", "\t"),
        SMOOTH.replace('\n', "  \n\n"),
        SMOOTH.trim_end().into(),
        format!("\u{feff}{SMOOTH}"),
        format!("// Größe, 大小\n{SMOOTH}"),
        format!("module {{\n{SMOOTH}}}"),
    ];
    let plain = object(SMOOTH);
    variants.iter().for_each(|text| assert!(object(text) == plain, "another object for {text:?}"));
}

#[test]
fn a_jobserver_gets_its_tokens_back() {
    let (shell, server) = (Shell::with("in.mlir", many_functions()), jobserver::Client::new(2).unwrap());
    let mut command = shell.command("memrefc in.mlir -j8");
    server.configure_make(&mut command);
    assert!(command.status().unwrap().success());
    assert_eq!(server.available().unwrap(), 2);
}
