//! Structured control flow.

pub(super) mod branches;
pub(super) mod loops;
pub(super) mod parallel;

use super::OpDef;
use super::families::verify_terminator;

pub(super) const TABLES: &[&[OpDef]] = &[OPS, branches::OPS, loops::OPS, parallel::OPS];

const OPS: &[OpDef] = &[OpDef::terminator("scf.yield", |op| verify_terminator(op, YIELDING))];

const YIELDING: &[&str] = &["scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.parallel", "scf.while"];
