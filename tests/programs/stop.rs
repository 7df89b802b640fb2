//! `tests/stop/NAME.mlir` holds programs between `// -----` lines. In each, one line ends in `// stop: TEXT`:
//! under `--check-bounds` the program must stop on that line, with a message that contains TEXT.

use std::path::Path;

use crate::{Verdict, chunks};

pub fn check(path: &Path) -> Verdict {
    chunks::check_each(path, "stop", |chunk| {
        // A refusal, which ends with 1, names its line too.
        ["-O0", "-O2"].into_iter().try_for_each(|level| {
            chunk.expect_message(&["run", "--check-bounds", level], |status| !matches!(status.code(), Some(0 | 1)))
        })
    })
}
