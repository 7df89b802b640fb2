//! Passes on single values and small statements.

mod cells;
mod elementary;
mod facts;
mod finish;
mod simplify;
mod unroll;

pub(super) use elementary::is_inlined;
pub(super) use finish::{Runs, finish};
pub(super) use simplify::simplify;
pub(super) use unroll::unroll;
