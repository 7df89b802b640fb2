//! Undefined values and undefined behaviour.

use super::OpDef;
use super::tensor::expansions;
use crate::bufferize::OnTensors;
use crate::diagnostics::Result;
use crate::ir::{OpRef, Type};
use crate::lower::{Cx, Jump, Lower, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("ub.poison", parse_poison, verify_poison, lower_poison)
        .on_tensors(OnTensors::Expands(expansions::poison)),
    OpDef::new("ub.unreachable", |p, draft| p.attr_dict(draft), verify_unreachable, Lower::Jump(lower_unreachable)),
];

/// `{attributes} <#ub.poison> : type`
fn parse_poison(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.attr_dict(draft)?;
    if p.sees("<") {
        draft.attrs.set("value", p.between("<", ">", Parser::attr)?);
    }
    draft.results.push(p.colon_type()?);
    Ok(())
}

fn verify_poison(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.result().map(drop)
}

/// Any value will do, and zero makes runs repeatable.
fn lower_poison(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let result = op.result()?;
    // Its descriptor is copied even where nothing uses it, so there has to be one.
    if let Type::UnrankedMemRef(ty) = result.ty() {
        let null = cx.b.i64(0);
        let view = View::row_major(&mut cx.b, &ty.element, (null, null), &[]);
        return cx.define_memref(result, &view);
    }
    let parts = cx.zeros(result.ty());
    cx.define_results(op, &parts)
}

fn verify_unreachable(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_count("successor", op.successors().count(), 0)?;
    op.expect_no_results()
}

fn lower_unreachable<'a>(_: &mut Cx<'_>, _: OpRef<'a>) -> Result<Jump<'a>> {
    Ok(Jump::Unreachable)
}
