//! The affine dialect. Its loops and accesses become the same `lir` as those of scf and memref.

mod accesses;
mod control;
mod dma;
mod indices;
mod operands;
mod parallel;

use super::OpDef;

pub(super) const TABLES: &[&[OpDef]] = &[accesses::OPS, control::OPS, dma::OPS, indices::OPS, parallel::OPS];
