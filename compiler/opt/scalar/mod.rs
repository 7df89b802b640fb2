//! Passes on single values and small statements.

mod functions;

pub(super) use functions::is_inlined;
