//! Structured control flow.

pub(super) mod branches;
pub(super) mod loops;
pub(super) mod parallel;

use super::OpDef;
use crate::diagnostics::Result;
use crate::ir::OpRef;

pub(super) const TABLES: &[&[OpDef]] =
    &[&[OpDef::terminator("scf.yield", verify_yield)], branches::OPS, loops::OPS, parallel::OPS];

/// The op around it checks the operands.
fn verify_yield(op: OpRef<'_>) -> Result<()> {
    op.expect_no_results()?;
    op.expect_parent(&["scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.parallel", "scf.while"])
        .map(drop)
}
