//! Files that are not plain UTF-8 text.

use crate::{ANSWER, Shell};

/// Each starts, or for an archive ends, as the real file does.
#[test]
fn another_kind_of_file_is_named() {
    let files: [(&[u8], &str); 17] = [
        (b"ML\xefR\x0dMLIR22\0", "unsupported: MLIR bytecode. Print it as text first: mlir-opt"),
        (b"ML\xefR\x0dStableHLO_v1.15.0\0", "unsupported: a StableHLO portable artifact"),
        (b"\x08\x0a\x12\x07pytorch", "unsupported: an ONNX model. Import it first: iree-import-onnx"),
        (b"\x08\x01\x12\x80\x01", "is a TensorFlow SavedModel"),
        (b"\x1c\0\0\0TFL3", "is a TensorFlow Lite model"),
        (b"PK\x03\x04 model/data.pkl", "is a PyTorch file"),
        (b"PK\x03\x04 arr_0.npy", "is a NumPy .npz archive"),
        (b"PK\x03\x04 notes.txt", "is a zip archive"),
        (b"\x80\x02\0\0\0\0\0\0{\"weight\":", "is a safetensors file"),
        (b"\x80\x04\x95", "is a Python pickle"),
        (b"\x93NUMPY\x01\0", "is a NumPy array, not MLIR. Arrays go to `memrefc run IN --input X.npy`"),
        (b"; ModuleID = 'a.c'\n", "is LLVM IR"),
        (b"define i32 @f() {\n", "is LLVM IR"),
        (b"BC\xc0\xde", "is LLVM bitcode"),
        (b"HloModule jit_f, entry", "is XLA's HLO text"),
        (b"version https://git-lfs.github.com/spec/v1\n", "is an unfetched Git LFS pointer"),
        (b"f\0u\0n\0c\0", "is UTF-16"),
    ];
    for (contents, message) in files {
        Shell::with("in", contents).refuses("memrefc in", message);
    }
}

#[test]
fn our_own_outputs_are_named() {
    let shell = Shell::with("in.mlir", ANSWER);
    for target in ["s390x-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-gnu"] {
        shell
            .refuses(&format!("memrefc in.mlir --target {target}; memrefc in.o -o out"), "this file is an object file");
    }
    shell.refuses("memrefc in.mlir --emit static; memrefc in.a", "this file is a static library");
}

#[test]
fn elided_weights_are_named() {
    let shell = Shell::with("in.mlir", "memref.global @w : memref<4xf32> = dense_resource<__elided__>");
    shell.refuses("memrefc in.mlir", "they were elided when the file was printed");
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
    Shell::with("in.mlir", format!("\x1b[1m{ANSWER}")).refuses("memrefc in.mlir", "found a terminal's colour code");
}

#[test]
fn a_comment_may_be_in_any_encoding() {
    let shell = Shell::with("in.mlir", [b"// Gr\xf6\xdfe\r\n", ANSWER.as_bytes()].concat());
    assert_eq!(shell.run("memrefc run in.mlir -e answer").trim_end(), "42");
}
