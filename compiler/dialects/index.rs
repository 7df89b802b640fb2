//! The index dialect: arith's operations, with their type left unsaid.

use super::OpDef;
use super::arith::casts::lower_resize;
use super::arith::compare::{INT_CONDS, INT_PREDICATES};
use super::arith::constant::lower_constant;
use super::arith::{CEIL_DIV_SIGNED, CEIL_DIV_UNSIGNED, FLOOR_DIV_SIGNED};
use super::families::parse_cast;
use crate::diagnostics::Result;
use crate::ir::{Attr, OpRef, Type};
use crate::lir::Op;
use crate::lower::Cx;
use crate::lower::Lower::{self, Apply};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    binary("index.add", Apply(Op::Add)),
    binary("index.sub", Apply(Op::Sub)),
    binary("index.mul", Apply(Op::Mul)),
    binary("index.divs", Apply(Op::DivS)),
    binary("index.divu", Apply(Op::DivU)),
    binary("index.ceildivs", CEIL_DIV_SIGNED),
    binary("index.ceildivu", CEIL_DIV_UNSIGNED),
    binary("index.floordivs", FLOOR_DIV_SIGNED),
    binary("index.rems", Apply(Op::RemS)),
    binary("index.remu", Apply(Op::RemU)),
    binary("index.mins", Apply(Op::MinS)),
    binary("index.minu", Apply(Op::MinU)),
    binary("index.maxs", Apply(Op::MaxS)),
    binary("index.maxu", Apply(Op::MaxU)),
    binary("index.shl", Apply(Op::Shl)),
    binary("index.shrs", Apply(Op::ShrS)),
    binary("index.shru", Apply(Op::ShrU)),
    binary("index.and", Apply(Op::And)),
    binary("index.or", Apply(Op::Or)),
    binary("index.xor", Apply(Op::Xor)),
    OpDef::custom("index.casts", parse_cast, verify_cast, lower_resize::<true>),
    OpDef::custom("index.castu", parse_cast, verify_cast, lower_resize::<false>),
    OpDef::custom("index.cmp", parse_cmp, verify_cmp, lower_cmp),
    OpDef::custom("index.constant", parse_constant, |op| verify_constant(op, &Type::Index), lower_constant),
    OpDef::custom("index.bool.constant", parse_bool_constant, |op| verify_constant(op, &Type::I1), lower_constant),
    OpDef::custom("index.sizeof", parse_sizeof, |op| verify_types(op, 0, &Type::Index), lower_sizeof),
];

const fn binary(name: &'static str, lower: Lower) -> OpDef {
    OpDef::new(name, parse_binary, |op| verify_types(op, 2, &Type::Index), lower)
}

fn verify_types(op: OpRef<'_>, operands: usize, result: &Type) -> Result<()> {
    op.expect_indices(&op.operands(), operands)?;
    op.expect_result(result)
}

fn parse_binary(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = p.fixed_operands::<2>()?;
    p.push_operands(draft, &operands, &Type::Index)?;
    draft.results.push(Type::Index);
    p.attr_dict(draft)
}

fn verify_cast(op: OpRef<'_>) -> Result<()> {
    let (from, to) = (op.fixed_operands::<1>()?[0].ty(), op.result()?.ty());
    let is_cast = matches!((from, to), (Type::Index, Type::Int(_)) | (Type::Int(_), Type::Index));
    op.require(is_cast, format_args!("takes an index to an integer or back, not `{from}` to `{to}`"))
}

/// `predicate(%a, %b) {attributes}`
fn parse_cmp(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("pred", Attr::string(p.case(INT_PREDICATES)?));
    let operands = p.between("(", ")", Parser::fixed_operands::<2>)?;
    p.push_operands(draft, &operands, &Type::Index)?;
    draft.results.push(Type::I1);
    p.attr_dict(draft)
}

fn verify_cmp(op: OpRef<'_>) -> Result<()> {
    op.case_attr("pred", INT_PREDICATES)?;
    verify_types(op, 2, &Type::I1)
}

fn lower_cmp(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let cond = INT_CONDS[op.case_attr("pred", INT_PREDICATES)?];
    cx.lanewise(op, |cx, args| Ok([cx.b.cmp(cond, args[0], args[1])]))
}

/// `{attributes} 7`
fn parse_constant(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.attr_dict(draft)?;
    let value = if p.sees_number() { Attr::Int(p.integer_of(&Type::Index)?, Type::Index) } else { p.attr()? };
    draft.attrs.set("value", value);
    draft.results.push(Type::Index);
    Ok(())
}

/// `{attributes} true`
fn parse_bool_constant(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.attr_dict(draft)?;
    draft.attrs.set("value", p.attr()?);
    draft.results.push(Type::I1);
    Ok(())
}

fn verify_constant(op: OpRef<'_>, ty: &Type) -> Result<()> {
    let is_right = matches!(op.attr("value"), Some(Attr::Int(_, own)) if own == ty);
    op.require(is_right, format_args!("needs a constant of type `{ty}` as its `value`"))?;
    verify_types(op, 0, ty)
}

fn parse_sizeof(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.results.push(Type::Index);
    p.attr_dict(draft)
}

fn lower_sizeof(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let bits = cx.b.i64(cx.settings.target.index_bits.into());
    cx.define_indices(op, &[bits])
}
