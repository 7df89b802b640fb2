//! `arith.constant`.

use crate::bufferize::OnTensors;
use crate::diagnostics::Result;
use crate::dialects::tensor::expansions;
use crate::dialects::{OpDef, func};
use crate::ir::{Attr, OpRef, Type};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[OpDef::custom("arith.constant", parse_constant, verify_constant, lower_constant)
    .on_tensors(OnTensors::Expands(expansions::constant))];

/// `{attributes} value : type`
fn parse_constant(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.attr_dict(draft)?;
    if draft.old_name && p.sees_symbol() {
        draft.syntax = p.syntax_of("func.constant", draft.place)?;
        return func::parse_constant(p, draft);
    }
    let value = p.attr()?;
    let ty = value
        .ty()
        .ok_or_else(|| crate::diagnostics::Fault::invalid(draft.place, "a constant is a number, or `dense` numbers"))?;
    draft.results.push(ty.clone());
    draft.attrs.set("value", value);
    Ok(())
}

fn verify_constant(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    let ty = op.typed_attr("value", "a number, or `dense` numbers,", Attr::ty)?;
    op.expect_result(ty)?;
    op.result()?.expect_that(|ty| !Type::is_int(ty) || ty.is_signless(), "a signless integer")
}

pub fn lower_constant(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (value, ty) = (op.typed_attr("value", "a constant", Some)?, op.result()?.ty());
    if ty.is_memref() {
        return Err(op.unsupported("a constant of a memref type. Use `memref.global`"));
    }
    let parts = cx.constant(op, value, ty)?;
    cx.define_results(op, &parts)
}
