//! Files that are not plain UTF-8 text.

use crate::{ANSWER, Shell};

#[test]
fn bytecode_is_told_how_to_become_text() {
    Shell::with("in.mlirbc", b"ML\xefR\x0dMLIR22\0").refuses("memrefc in.mlirbc", "Print it as text first: mlir-opt");
}

#[test]
fn utf_16_is_named() {
    let bytes: Vec<_> = format!("\u{feff}{ANSWER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    Shell::with("in.mlir", bytes).refuses("memrefc in.mlir", "this file is UTF-16");
}

#[test]
fn an_invisible_character_is_named() {
    let shell = Shell::with("in.mlir", ANSWER.replace("return ", "return\u{a0}"));
    shell.refuses("memrefc in.mlir", "in.mlir:3:9: error: expected an op, found the character U+00A0");
}

#[test]
fn a_comment_may_be_in_any_encoding() {
    let shell = Shell::with("in.mlir", [b"// Gr\xf6\xdfe\r\n", ANSWER.as_bytes()].concat());
    assert_eq!(shell.run("memrefc run in.mlir -e answer").trim_end(), "42");
}
