//! Constants, of numbers and of aggregates.

use super::aggregates::members;
use super::verify_types;
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Attr, OpRef, Type};
use crate::lir::{self, Values};
use crate::lower::{Cx, numbers_of};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("llvm.mlir.constant", parse_constant, verify_constant, lower_constant),
    OpDef::custom("llvm.mlir.zero", parse_nullary, verify_nullary, lower_zeros).formerly(&["llvm.mlir.null"]),
    OpDef::custom("llvm.mlir.undef", parse_nullary, verify_nullary, lower_zeros),
    OpDef::custom("llvm.mlir.poison", parse_nullary, verify_nullary, lower_zeros),
];

/// `{attributes} : type`
pub fn parse_nullary(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let ty = p.attrs_and_type(draft)?;
    draft.results.push(ty);
    Ok(())
}

pub(super) fn verify_nullary(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.result()?;
    verify_types(op)
}

pub fn lower_zeros(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let parts = cx.zeros(op.result()?.ty());
    cx.define_results(op, &parts)
}

/// `(value) {attributes} : type`
fn parse_constant(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    draft.attrs.set("value", p.between("(", ")", Parser::attr)?);
    parse_nullary(p, draft)
}

fn verify_constant(op: OpRef<'_>) -> Result<()> {
    verify_nullary(op)?;
    verify_value(op, op.typed_attr("value", "a constant", Some)?, op.result()?.ty())
}

pub fn lower_constant(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let parts = parts_of(cx, op, op.typed_attr("value", "a constant", Some)?, op.result()?.ty())?;
    cx.define_results(op, &parts)
}

pub(super) fn is_blank(value: &Attr) -> bool {
    matches!(value, Attr::Dialect(attr) if matches!(&*attr.name, "llvm.zero" | "llvm.undef" | "llvm.poison"))
}

/// What lies inside all the arrays of `ty`, and how many of that there are.
pub(super) fn innermost(mut ty: &Type) -> (&Type, u64) {
    let mut count = 1_u64;
    while let Type::Array(array) = ty {
        (ty, count) = (&array.element, count.saturating_mul(array.length));
    }
    (ty, count)
}

/// Checks that `value` spells a constant of type `ty`.
pub fn verify_value(op: OpRef<'_>, value: &Attr, ty: &Type) -> Result<()> {
    // A float may stand for its bits.
    let float_fits = |own: &Type, ty: &Type| own == ty || ty.is_int() && own.bits() == ty.bits();
    let fits = match (value, ty) {
        (Attr::Int(..), _) => ty.is_int(),
        (Attr::Float(_, own), _) => float_fits(own, ty),
        (Attr::String(text), Type::Array(array)) => array.element == Type::I8 && array.length == text.len() as u64,
        (Attr::Array(items), Type::Array(_) | Type::Struct(_)) if members(ty).len() == items.len() => {
            return items.iter().zip(members(ty)).try_for_each(|(item, ty)| verify_value(op, item, ty));
        }
        (Attr::Elements(elements), _) => {
            let (own, (inner, count)) = (elements.element(), innermost(ty));
            let lanes = if let Type::Vector(vector) = inner { vector.element_count() as u64 } else { 1 };
            let is_alike = match (own, inner.scalar()) {
                (Type::Complex(part), Type::Struct(pair)) => pair.fields == [(**part).clone(), (**part).clone()],
                (Type::Index, scalar) => scalar.is_int(),
                (_, scalar) => float_fits(own, scalar),
            };
            is_alike && count.saturating_mul(lanes) == elements.count
        }
        (Attr::Symbol(_), _) => return Err(op.unsupported("a symbol as a constant. Use `llvm.mlir.addressof`")),
        _ => is_blank(value),
    };
    op.require(fits, format_args!("has a value that is no `{ty}`"))
}

/// The parts of a constant that has passed `verify_value`.
pub(super) fn parts_of(cx: &mut Cx<'_>, op: OpRef<'_>, value: &Attr, ty: &Type) -> Result<Values> {
    let numbers = match value {
        Attr::Int(value, _) => vec![*value as u128],
        Attr::Float(bits, _) => vec![(*bits).into()],
        Attr::String(text) => text.iter().map(|&byte| byte.into()).collect(),
        Attr::Elements(elements) if *elements.element() == Type::Index => {
            numbers_of(op, elements)?.into_iter().map(|bits| bits as i64 as u128).collect()
        }
        Attr::Elements(elements) => numbers_of(op, elements)?,
        Attr::Array(items) => {
            let parts: Result<Vec<_>> =
                items.iter().zip(members(ty)).map(|(item, ty)| parts_of(cx, op, item, ty)).collect();
            return Ok(parts?.into_iter().flatten().collect());
        }
        _ => return Ok(cx.zeros(ty)),
    };
    let (mut numbers, rows) = (numbers.into_iter(), cx.layouts.parts(ty));
    let part = |row: lir::Type| {
        let lanes: Vec<_> =
            numbers.by_ref().take(row.lanes()).map(|bits| cx.b.constant(row.scalar.into(), bits)).collect();
        cx.b.vector(&lanes)
    };
    Ok(rows.into_iter().map(part).collect())
}
