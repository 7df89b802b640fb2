//! Shardy's annotations. They say where a tensor's cells should lie, and change no value.

use super::control::verify_barrier;
use super::syntax::parse_types;
use super::{pass_on, row};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::func::verify_symbol;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    row("sdy.mesh", parse_mesh, verify_symbol, pass_on),
    row("sdy.sharding_constraint", parse_constraint, verify_barrier, pass_on),
    row("sdy.reshard", parse_constraint, verify_barrier, pass_on),
];

/// `@name = <axes> {attributes}`
fn parse_mesh(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.defined_symbol(draft)?;
    p.expect("=")?;
    p.skip_group()?;
    p.attr_dict(draft)
}

/// `%a <sharding> {attributes} : type`
fn parse_constraint(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operand = p.operand()?;
    p.skip_group()?;
    parse_types(p, draft, &[operand])
}
