//! Upstream MLIR 22 and LLVM 22, under the names that Debian gives their tools.
//!
//! A tool that is not installed gives an error of the kind `NotFound`.

#![allow(dead_code, reason = "each test that includes this file uses a part of it")]

use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::Command;

/// With the calling convention that memrefc gives tensors.
const BUFFERIZING: &[&str] = &[
    "--convert-elementwise-to-linalg",
    "--empty-tensor-to-alloc-tensor",
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops \
     function-boundary-type-conversion=identity-layout-map",
    "--convert-bufferization-to-memref",
];

/// Some passes make ops that an earlier one lowers, which therefore runs again.
const LOWERING: &[&str] = &[
    "--convert-linalg-to-loops",
    "--scf-forall-to-for",
    "--expand-realloc",
    "--memref-expand",
    "--affine-expand-index-ops",
    "--lower-affine",
    "--lower-vector-mask",
    "--lower-vector-multi-reduction",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-complex-to-standard",
    "--convert-vector-to-llvm",
    "--convert-math-to-llvm",
    "--convert-math-to-funcs",
    "--convert-math-to-libm",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
];

/// What `@main` prints under `mlir-runner`.
pub fn run(source: &str) -> io::Result<String> {
    let lowered = lower(source)?;
    let folder = pipe(Command::new("llvm-config-22").arg("--libdir"), "")?;
    let libraries = ["runner_utils", "c_runner_utils"].map(|name| format!("{}/libmlir_{name}.so", folder.trim()));
    // Into a pipe, the result would overtake what the program has printed through C's buffer.
    let mut command = Command::new("stdbuf");
    command.args(["-o0", "mlir-runner-22"]).arg(format!("--shared-libs={}", libraries.join(",")));
    pipe(command.arg(format!("--entry-point-result={}", result_of_main(&lowered))), &lowered)
}

/// Writes an object with `llc`, whose `flags` name the target. It generates code, but optimises no IR.
pub fn compile_with_llc(source: &str, flags: &[&str], object: &Path) -> io::Result<()> {
    let mut command = Command::new("llc-22");
    command.args(["-filetype=obj", "-relocation-model=pic"]).args(flags).arg("-o").arg(object);
    pipe(&mut command, &llvm_ir(source)?).map(drop)
}

pub fn llvm_ir(source: &str) -> io::Result<String> {
    pipe(Command::new("mlir-translate-22").arg("--mlir-to-llvmir"), &lower(source)?)
}

pub fn mlir_opt(source: &str, flags: &[&str]) -> io::Result<String> {
    pipe(Command::new("mlir-opt-22").args(flags), source)
}

/// From PyPI's `iree-base-compiler`.
pub fn iree_opt(source: &str, flags: &[&str]) -> io::Result<String> {
    pipe(Command::new("iree-opt").args(flags), source)
}

/// To the llvm dialect.
fn lower(source: &str) -> io::Result<String> {
    if source.contains("spirv.module") || source.contains("spirv.func") {
        return mlir_opt(&without_inner_modules(&mlir_opt(source, &["--convert-spirv-to-llvm"])?), LOWERING);
    }
    let bufferizing = if source.contains("tensor<") { BUFFERIZING } else { &[] };
    mlir_opt(source, &[bufferizing, LOWERING].concat())
}

/// A `spirv.module` becomes a module inside the top one, whose functions would not be translated.
fn without_inner_modules(printed: &str) -> String {
    let mut flat = String::new();
    let mut is_inside = false;
    for line in printed.split_inclusive('\n') {
        if line.starts_with("  module ") {
            is_inside = true;
        } else if is_inside && line == "  }\n" {
            is_inside = false;
        } else {
            flat += line;
        }
    }
    flat
}

fn result_of_main(lowered: &str) -> &str {
    let definition = lowered.lines().find(|line| line.contains("llvm.func") && line.contains("@main()"));
    let result = definition.and_then(|line| line.split_once("@main() -> ")?.1.split(' ').next());
    result.unwrap_or("void")
}

/// What `command` prints for `input`.
fn pipe(command: &mut Command, input: &str) -> io::Result<String> {
    let program = command.get_program().display().to_string();
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes())?;
    file.rewind()?;
    let output = command.stdin(file).output();
    let output = output.map_err(|cause| io::Error::new(cause.kind(), format!("cannot start {program}: {cause}")))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(format!("{program} ended with {}\n{said}", output.status)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
