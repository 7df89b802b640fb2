//! Has upstream MLIR confirm each run test's expected output, and respell the test in generic form.
//!
//! A file opts out of both with `// upstream: cannot, because ...`.

use std::fs;
use std::path::Path;

use libtest_mimic::Trial;

use crate::{Verdict, compare, directives, files, run, trial, upstream};

pub fn trials() -> impl Iterator<Item = Trial> {
    let opts_out = |text: String| directives(&text, "upstream").any(|why| why.starts_with("cannot, because "));
    let paths = files("run").filter(move |path| !fs::read_to_string(path).is_ok_and(opts_out));
    paths.flat_map(|path| [trial("upstream/", path.clone(), confirm), trial("generic/", path, in_generic_form)])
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
