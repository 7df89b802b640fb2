//! An output is written whole or not at all.

use std::os::unix::process::ExitStatusExt;

use crate::{ANSWER, Shell};

/// An object of 4 MB.
const LARGE: &str = "memref.global constant @ones : memref<1000000xi32> = dense<1>";

#[test]
fn a_failure_leaves_earlier_outputs_alone() {
    let shell = Shell::with("in.mlir", ANSWER);
    shell.run("echo old > in.o; echo old > in.h; echo func.func > bad.mlir");
    shell.refuses("memrefc bad.mlir -o in.o --header in.h", "bad.mlir:");
    shell.refuses("memrefc in.mlir -o no/folder.o --header in.h", "cannot write `no/folder.o`");
    shell.refuses("memrefc in.mlir --header no/folder.h", "cannot write `no/folder.h`");
    shell.refuses("memrefc in.mlir -o in.o --header in.h --emit shared --linker false", "cannot link with `false");
    shell.refuses("memrefc in.mlir -o in.o --emit shared --linker ./absent", "--linker names another");
    shell.refuses("memrefc in.mlir -o .", "cannot write `.`");
    assert_eq!(shell.run("cat in.o in.h"), "old\nold\n");
    assert_eq!(shell.listing(), "bad.mlir in.h in.mlir in.o");
}

#[test]
fn the_input_is_never_overwritten() {
    let shell = Shell::with("in.mlir", ANSWER);
    shell.run("ln -s in.mlir soft; ln in.mlir hard");
    for flags in ["-o in.mlir", "-o ./soft", "-o hard", "--header in.mlir"] {
        shell.refuses(&format!("memrefc in.mlir {flags}"), "it is the input");
    }
    shell.refuses("memrefc run in.mlir -e answer --output in.mlir", "it is the input");
    shell.refuses("memrefc in.mlir -o out --header ./out", "it is the other output");
    shell.refuses("memrefc in.mlir -o - --header -", "would mix on standard output");
    assert_eq!(shell.read("in.mlir"), ANSWER.as_bytes());
}

#[test]
fn devices_and_links_stay_what_they_are() {
    let shell = Shell::with("in.mlir", ANSWER);
    shell.run("memrefc in.mlir -o /dev/null --header /dev/null; test -c /dev/null");
    shell.run("touch real.o; ln -s real.o link.o; memrefc in.mlir -o link.o; test -L link.o; test -s real.o");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    Shell::with("in.mlir", ANSWER).refuses("memrefc in.mlir -o /dev/full", "No space left");
}

#[test]
fn a_write_that_stops_half_way_leaves_nothing() {
    let shell = Shell::with("in.mlir", LARGE);
    shell.refuses("echo old > in.o; trap '' XFSZ; ulimit -f 64; memrefc in.mlir", "cannot write `in.o`");
    assert!(!shell.output("ulimit -c 0; ulimit -f 64; memrefc in.mlir").status.success());
    assert_eq!((shell.read("in.o"), shell.listing()), (b"old\n".into(), "in.mlir in.o".into()));
}

#[test]
fn a_closed_pipe_is_an_error() {
    let (shell, (reader, writer)) = (Shell::with("in.mlir", LARGE), std::io::pipe().unwrap());
    drop(reader);
    let output = shell.command("memrefc in.mlir -o - --header in.h").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), shell.listing()), (Some(1), "in.mlir".into()));
    assert!(output.stderr.starts_with(b"error: cannot write to standard output"));
}

#[test]
fn a_signal_leaves_no_temporary_file() {
    let shell = Shell::with("in.mlir", ANSWER);
    // The linker runs just when the most such files exist.
    shell.run("printf '#!/bin/sh\\nkill -TERM $PPID\\ncc \"$@\"\\n' > linker; chmod +x linker");
    let output = shell.output("exec memrefc in.mlir --emit shared --header in.h --linker ./linker");
    assert_eq!((output.status.signal(), shell.listing()), (Some(15), "in.mlir linker".into()));
}
