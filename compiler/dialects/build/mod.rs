//! What expansions say to `ir::Builder`: arithmetic, loops, tensors and copies of regions.
//!
//! A size is a value of type `index`. Arithmetic on constant ones folds, so what is static stays so in the types.

mod control;
mod regions;
mod scalars;
mod structured;
mod tensors;

pub(super) use scalars::Operand;
pub(super) use structured::Indexed;
