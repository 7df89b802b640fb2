//! `tests/refuse/NAME.mlir` holds chunks between `// -----` lines. In each, one line ends in
//! `// error: TEXT`: the chunk must fail on that line, with a message that contains TEXT.

use std::path::Path;

use crate::{Verdict, chunks};

pub fn check(path: &Path) -> Verdict {
    chunks::check_each(path, "error", |chunk| chunk.expect_message(&[], |status| status.code() == Some(1)))
}
