//! `tests/lir/NAME.mlir` is printed with `--emit lir` and its `// flags:`. The text of each `// check:`
//! must appear, after that of the one before it, and the text of a `// check-not:` nowhere.

use std::fs;
use std::path::Path;

use crate::{Verdict, directives, memrefc, output_of};

pub fn check(path: &Path) -> Verdict {
    let text = fs::read_to_string(path)?;
    if directives(&text, "check").chain(directives(&text, "check-not")).next().is_none() {
        return Err("the file checks nothing".into());
    }
    let printed = output_of(memrefc(&["--emit", "lir"], &text).arg(path))?;
    let mut rest = &*printed;
    for wanted in directives(&text, "check") {
        (_, rest) = rest.split_once(wanted).ok_or_else(|| format!("`{wanted}` is missing or early in\n{printed}"))?;
    }
    match directives(&text, "check-not").find(|unwanted| printed.contains(unwanted)) {
        Some(unwanted) => Err(format!("`{unwanted}` is in\n{printed}").into()),
        None => Ok(()),
    }
}
