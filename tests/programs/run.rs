//! `tests/run/NAME.mlir` has a `@main`, which prints `NAME.out` both plain and optimised, as an executable
//! too, and again from its `--emit ir`.
//! The text of each `// remark:` must be among the optimiser's remarks, after that of the one before it.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Verdict, compare, directives, memrefc, output_of};

pub fn check(path: &Path) -> Verdict {
    check_as(path, path)?;
    let text = fs::read_to_string(path)?;
    check_linked(path, &text)?;
    let printed = tempfile::NamedTempFile::with_suffix(".mlir")?;
    fs::write(&printed, emit_ir(path)?)?;
    compare(&output_of(memrefc(&["run", "-O0"], &text).arg(printed.path()))?, path, "--emit ir")?;
    if directives(&text, "remark").next().is_none() {
        return Ok(());
    }
    let remarks = String::from_utf8(memrefc(&["--remarks", "--emit", "lir"], &text).arg(path).output()?.stderr)?;
    directives(&text, "remark").try_fold(&*remarks, |rest, wanted| {
        rest.split_once(wanted)
            .map(|found| found.1)
            .ok_or_else(|| format!("`{wanted}` is missing or early in\n{remarks}"))
    })?;
    Ok(())
}

/// Runs `source`, which is the test at `path` or another spelling of it.
pub fn check_as(source: &Path, path: &Path) -> Verdict {
    let text = fs::read_to_string(path)?;
    ["-O0", "-O2"].into_iter().try_for_each(|level| {
        let printed = output_of(memrefc(&["run", level], &text).arg(source))?;
        compare(&printed, path, level)
    })
}

/// `run` writes no object.
fn check_linked(path: &Path, text: &str) -> Verdict {
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("program");
    let linked = memrefc(&["--emit", "exe"], text).arg(path).arg("-o").arg(&program).output()?;
    let said = String::from_utf8_lossy(&linked.stderr);
    match linked.status.success() {
        true => {}
        // Only `run` prints the tensors that a function gives.
        false if said.contains("starting an executable from a function of type") => return Ok(()),
        false => return Err(said.into()),
    }
    compare(&output_of(&mut Command::new(program))?, path, "--emit exe")
}

pub fn emit_ir(path: &Path) -> Verdict<String> {
    output_of(memrefc(&["--emit", "ir"], &fs::read_to_string(path)?).arg(path))
}
