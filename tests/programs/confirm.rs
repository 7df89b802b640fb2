//! Has upstream MLIR confirm each run test's expected output, and respell the test in generic form.
//!
//! A file opts out of the first with `// upstream: cannot, because ...`. Upstream also reads each one's `--emit ir`.

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::Trial;

use crate::{Verdict, compare, directives, files, run, trial, upstream};

/// These have ops, types or cases that MLIR 22 refuses, and that `--emit ir` leaves as they are.
const NOT_MLIR_22: &[&str] = &[
    "arith/later",
    "linalg/former",
    "linalg/later",
    "llvm/alias_calls",
    "llvm/later",
    "llvm/typed_pointers",
    "memref/former-names",
    "spirv/merges",
    "syntax/former",
    "syntax/later",
    "tensor/former_names",
    "vector/former",
];

/// IREE has these dialects, and a later MLIR.
const FOR_IREE: &[&str] = &["arith/later", "linalg/later", "linalg_ext", "llvm/alias_calls", "llvm/later", "stablehlo"];

/// Neither tool reads these. Most are there for spellings of other versions, which the generic form would lose.
const NOT_RESPELLED: &[&str] = &[
    "linalg/former",
    "linalg_ext/attention",
    "linalg_ext/scatter",
    "linalg_ext/sort",
    "llvm/scalable",
    "llvm/typed_pointers",
    "memref/former-names",
    "spirv/former_names",
    "spirv/merges",
    "stablehlo/control",
    "stablehlo/shapes",
    "syntax/former",
    "syntax/later",
    "tensor/former_names",
    "tosa/leftovers",
    "vector/former",
];

pub fn trials() -> impl Iterator<Item = Trial> {
    let opts_out = |text: String| directives(&text, "upstream").any(|why| why.starts_with("cannot, because "));
    let confirmed = files("run").filter(move |path| !fs::read_to_string(path).is_ok_and(opts_out));
    let all_but = |names| files("run").filter(move |path: &PathBuf| !is_among(path, names));
    let confirmations = confirmed.map(|path| trial("upstream/", path, confirm));
    let respellings = all_but(NOT_RESPELLED).map(|path| trial("generic/", path, in_generic_form));
    confirmations.chain(respellings).chain(all_but(NOT_MLIR_22).map(|path| trial("ir/", path, reads_our_ir)))
}

/// Each of `names` is a test or a folder.
fn is_among(path: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| path.with_extension("").starts_with(Path::new("tests/run").join(name)))
}

fn reads_our_ir(path: &Path) -> Verdict {
    upstream::mlir_opt(&run::emit_ir(path)?, &["--split-input-file"])?;
    Ok(())
}

fn confirm(path: &Path) -> Verdict {
    compare(&upstream::run(&fs::read_to_string(path)?)?, path, "upstream")
}

fn in_generic_form(path: &Path) -> Verdict {
    let generic = tempfile::NamedTempFile::with_suffix(".mlir")?;
    let flags =
        ["--mlir-print-op-generic", "--mlir-print-debuginfo", "--allow-unregistered-dialect", "--split-input-file"];
    let respell = if is_among(path, FOR_IREE) { upstream::iree_opt } else { upstream::mlir_opt };
    fs::write(&generic, respell(&fs::read_to_string(path)?, &flags)?)?;
    run::check_as(generic.path(), path)
}
