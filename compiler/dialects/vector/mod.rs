//! The vector dialect.

mod print;

use super::OpDef;

pub(super) const TABLES: &[&[OpDef]] = &[print::OPS];
