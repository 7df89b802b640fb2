//! Has upstream MLIR confirm each run test's expected output, and respell the test in generic form.
//!
//! A file opts out of both with `// upstream: cannot, because ...`. `MEMREFC_UPSTREAM` names a command that
//! takes memrefc's `run IN` and goes through MLIR's LLVM lowering.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use libtest_mimic::Trial;

use crate::{Verdict, compare, directives, files, output_of, run, trial};

pub fn trials() -> impl Iterator<Item = Trial> {
    let opts_out = |text: String| directives(&text, "upstream").any(|why| why.starts_with("cannot, because "));
    let paths = files("run").filter(move |path| !fs::read_to_string(path).is_ok_and(opts_out));
    paths.flat_map(|path| [trial("upstream/", path.clone(), confirm), trial("generic/", path, in_generic_form)])
}

fn confirm(path: &Path) -> Verdict {
    let route = env::var_os("MEMREFC_UPSTREAM").expect("MEMREFC_UPSTREAM names the command to compare with");
    compare(&output_of(Command::new(route).arg("run").arg(path))?, path, "upstream")
}

fn in_generic_form(path: &Path) -> Verdict {
    let generic = tempfile::NamedTempFile::with_suffix(".mlir")?;
    let flags = ["--mlir-print-op-generic", "--mlir-print-debuginfo", "--allow-unregistered-dialect"];
    fs::write(&generic, output_of(Command::new("mlir-opt-22").args(flags).arg(path))?)?;
    run::check_as(generic.path(), path)
}
