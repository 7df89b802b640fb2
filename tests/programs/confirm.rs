//! Has upstream MLIR confirm each run test's expected output, and respell the test in generic form.
//!
//! A file opts out of both with `// upstream: cannot, because ...`. Upstream also reads each one's `--emit ir`.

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

pub fn trials() -> impl Iterator<Item = Trial> {
    let opts_out = |text: String| directives(&text, "upstream").any(|why| why.starts_with("cannot, because "));
    let paths = files("run").filter(move |path| !fs::read_to_string(path).is_ok_and(opts_out));
    let confirmations =
        paths.flat_map(|path| [trial("upstream/", path.clone(), confirm), trial("generic/", path, in_generic_form)]);
    let is_current = |path: &PathBuf| !NOT_MLIR_22.iter().any(|name| path.ends_with(format!("{name}.mlir")));
    confirmations.chain(files("run").filter(is_current).map(|path| trial("ir/", path, reads_our_ir)))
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
    let flags = ["--mlir-print-op-generic", "--mlir-print-debuginfo", "--allow-unregistered-dialect"];
    fs::write(&generic, upstream::mlir_opt(&fs::read_to_string(path)?, &flags)?)?;
    run::check_as(generic.path(), path)
}
