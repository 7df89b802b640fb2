//! The ops of scalable vectors. `vscale` is 1 on every target, so `vector<[4]xf32>` lowers as `vector<4xf32>` does.

use super::shape_of;
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Attr, OpRef, Type, ValueRef};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("vector.vscale", parse_vscale, verify_vscale, lower_vscale),
    OpDef::custom("vector.scalable.insert", parse_insert, verify_scalable_insert, |cx, op| lower_insert(cx, op, 0)),
    OpDef::custom("vector.scalable.extract", parse_extract, verify_scalable_extract, lower_extract),
];

fn parse_vscale(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.results.push(Type::Index);
    p.attr_dict(draft)
}

fn verify_vscale(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_result(&Type::Index)
}

pub fn lower_vscale(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let one = cx.b.number(cx.layouts.row(op.result()?.ty()), 1);
    cx.define_results(op, &[one])
}

fn parse_position(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("pos", Attr::i64(p.between("[", "]", Parser::integer)?));
    Ok(())
}

/// `%part, %whole[4] {attributes} : type into type`
pub fn parse_insert(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = p.fixed_operands::<2>()?;
    parse_position(p, draft)?;
    let (part, whole) = p.attrs_and_conversion(draft, "into")?;
    draft.results.push(whole.clone());
    p.push_typed_operands(draft, &operands, &[part, whole])
}

/// `%whole[4] {attributes} : type from type`
pub fn parse_extract(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let source = p.operand()?;
    parse_position(p, draft)?;
    let (part, whole) = p.attrs_and_conversion(draft, "from")?;
    draft.results.push(part);
    p.push_operands(draft, &[source], &whole)
}

/// Checks that `part` can lie in `whole` at the op's position, if `vscale` is large enough.
pub fn verify_part(part: ValueRef<'_>, whole: ValueRef<'_>) -> Result<()> {
    [part, whole].iter().try_for_each(|side| side.expect_that(|ty| shape_of(ty).len() == 1, "a 1-D vector"))?;
    part.expect(&part.ty().with_scalar(whole.element_type()?.clone()))?;
    let (position, length) = (part.op.int_attr("pos")?, shape_of(part.ty())[0]);
    part.op
        .require(position >= 0 && position % length == 0, format_args!("needs a multiple of {length} as its position"))
}

fn expect_scalable(whole: ValueRef<'_>) -> Result<()> {
    whole.expect_that(Type::is_scalable, "a scalable vector")
}

fn verify_scalable_insert(op: OpRef<'_>) -> Result<()> {
    let [part, whole] = op.fixed_operands()?;
    expect_scalable(whole).and(verify_part(part, whole))?;
    op.expect_result(whole.ty())
}

fn verify_scalable_extract(op: OpRef<'_>) -> Result<()> {
    let [whole] = op.fixed_operands()?;
    expect_scalable(whole).and(verify_part(op.result()?, whole))
}

/// A program may test `vscale` first, so a part that does not fit is no mistake. Its lanes past the end are dropped.
/// `part` is the number of that operand.
pub fn lower_insert(cx: &mut Cx<'_>, op: OpRef<'_>, part: usize) -> Result<()> {
    let (part, whole) = (cx.one(op.operand(part)?), cx.one(op.operand(1 - part)?));
    let mut lanes: Vec<_> = cx.b.lanes_of(whole).collect();
    let changed = lanes.iter_mut().skip(op.int_attr("pos")? as usize);
    changed.zip(cx.b.lanes_of(part)).for_each(|(lane, new)| *lane = new);
    let result = cx.b.pick(lanes);
    cx.define_results(op, &[result])
}

/// Lanes past the end are poison.
pub fn lower_extract(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (whole, ty) = (cx.one(op.operand(0)?), cx.layouts.row(op.result()?.ty()));
    let poison = std::iter::repeat((cx.b.zero(ty.scalar.into()), 0));
    let lanes = cx.b.lanes_of(whole).skip(op.int_attr("pos")? as usize).chain(poison).take(ty.lanes());
    let part = cx.b.pick(lanes);
    cx.define_results(op, &[part])
}
