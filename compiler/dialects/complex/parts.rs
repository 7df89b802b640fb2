//! Making complex numbers from parts, constants and bits.

use super::part_type;
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::parse_cast;
use crate::ir::{Attr, Elements, OpRef, Type};
use crate::lir::Values;
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("complex.create", parse_create, verify_create, lower_create),
    OpDef::custom("complex.constant", parse_constant, verify_constant, lower_constant),
    OpDef::custom("complex.bitcast", parse_cast, verify_bitcast, lower_bitcast),
];

/// `%real, %imaginary {attributes} : type`
fn parse_create(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (operands, ty) = (p.fixed_operands::<2>()?, p.attrs_and_type(draft)?);
    p.push_operands(draft, &operands, Elements::numbers(&ty).0)?;
    draft.results.push(ty);
    Ok(())
}

fn verify_create(op: OpRef<'_>) -> Result<()> {
    op.expect_types("operand", &op.operands(), [part_type(op.result()?)?; 2])
}

fn lower_create(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.define_results(op, &cx.get_all(&op.operands()))
}

/// `[real, imaginary] {attributes} : type`
fn parse_constant(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("value", p.attr()?);
    let ty = p.attrs_and_type(draft)?;
    draft.results.push(ty);
    Ok(())
}

/// The type of each part, and their values.
fn constant_parts<'a>(op: OpRef<'a>) -> Result<(&'a Type, &'a [Attr])> {
    let result = op.result()?;
    let Type::Complex(part) = result.ty() else { return Err(result.mistyped("a complex type")) };
    let values = op.typed_attr("value", "a list", Attr::as_array)?;
    let is_part = |value: &Attr| matches!(value, Attr::Int(_, ty) | Attr::Float(_, ty) if ty == &**part);
    op.require(values.len() == 2 && values.iter().all(is_part), format_args!("needs two numbers of type `{part}`"))?;
    Ok((part, values))
}

fn verify_constant(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    constant_parts(op).map(drop)
}

fn lower_constant(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (ty, values) = constant_parts(op)?;
    let parts: Values = values.iter().map(|value| Ok(cx.constant(op, value, ty)?[0])).collect::<Result<_>>()?;
    cx.define_results(op, &parts)
}

fn verify_bitcast(op: OpRef<'_>) -> Result<()> {
    let (from, to) = (op.fixed_operands::<1>()?[0].ty(), op.result()?.ty());
    let holds = |whole: &Type, other: &Type| matches!(whole, Type::Complex(part) if part.bits().map(|bits| 2 * bits) == other.bits());
    op.require(
        from == to || holds(from, to) || holds(to, from),
        format_args!("takes a complex number to an integer or float of its width, or back, not `{from}` to `{to}`"),
    )
}

/// The real part is the half that comes first in memory.
fn lower_bitcast(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (operand, to) = (op.operand(0)?, op.result()?.ty());
    let mut parts = cx.get(operand);
    if operand.ty() != to {
        let ((number, count), row) = (Elements::numbers(to), cx.b.vector(&parts));
        let regrouped = cx.regroup_bits(row, cx.layouts.scalar(number).times(count));
        parts = cx.b.scalars(regrouped).into();
    }
    cx.define_results(op, &parts)
}
