//! Makes a test of each `.mlir` file in `tests/run`, `tests/refuse`, `tests/stop` and `tests/lir`.
//!
//! `cargo test --test programs -- vector/` picks some, and `-- --ignored` asks upstream MLIR too.

mod chunks;
#[path = "../common/mod.rs"]
mod common;
mod confirm;
mod lir;
mod refuse;
mod run;
mod stop;
#[path = "../common/upstream.rs"]
mod upstream;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Trial};

use common::{Verdict, compare, directives, files};

fn main() -> ExitCode {
    let mut trials = Vec::from_iter(files("run").map(|path| trial("", path, run::check)));
    trials.extend(files("refuse").map(|path| trial("", path, refuse::check)));
    trials.extend(files("stop").map(|path| trial("", path, stop::check)));
    trials.extend(files("lir").map(|path| trial("", path, lir::check)));
    // These need MLIR 22, LLVM 22 and IREE.
    trials.extend(confirm::trials().map(|trial| trial.with_ignored_flag(true)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trial(prefix: &str, path: PathBuf, check: fn(&Path) -> Verdict) -> Trial {
    let name = path.strip_prefix("tests").expect("files are found there").with_extension("");
    Trial::test(format!("{prefix}{}", name.display()), move || check(&path))
}

/// The command, with the flags that the `// flags:` lines of `text` give.
fn memrefc(first: &[&str], text: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_memrefc"));
    command.args(first).args(directives(text, "flags").flat_map(str::split_whitespace));
    command
}

/// What `command` prints, if it succeeds.
fn output_of(command: &mut Command) -> Verdict<String> {
    let output = command.output().map_err(|cause| format!("cannot start {command:?}: {cause}"))?;
    let [printed, said] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    if !output.status.success() {
        return Err(format!("{command:?} ended with {}\n{said}", output.status).into());
    }
    Ok(printed.into_owned())
}
