//! Members of structs and arrays.

use std::ops::Range;

use super::verify_types;
use crate::diagnostics::{Fault, Place, Result};
use crate::dialects::OpDef;
use crate::ir::{Attr, OpRef, Type};
use crate::lower::{Cx, Layouts, part_count};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("llvm.extractvalue", parse_extract, verify_extract, lower_extract),
    OpDef::custom("llvm.insertvalue", parse_insert, verify_insert, lower_insert),
];

/// The type of each member of a struct or an array. Other types have none.
pub fn members(ty: &Type) -> Box<dyn ExactSizeIterator<Item = &Type> + '_> {
    match ty {
        Type::Struct(ty) => Box::new(ty.fields.iter()),
        Type::Array(array) => Box::new(std::iter::repeat_n(&array.element, array.length as usize)),
        _ => Box::new(std::iter::empty()),
    }
}

/// The member that `position` leads to, and which of the whole's parts are its own.
pub fn member<'t>(whole: &'t Type, position: &[i64], place: Place) -> Result<(&'t Type, Range<usize>)> {
    let (mut ty, mut first) = (whole, 0_u64);
    for &number in position {
        let missing = || Fault::invalid(place, format!("`{ty}` has no member {number}"));
        let inner = usize::try_from(number).ok().and_then(|number| members(ty).nth(number)).ok_or_else(missing)?;
        let before = match ty {
            Type::Array(_) => part_count(inner).saturating_mul(number as u64),
            _ => members(ty).take(number as usize).map(part_count).fold(0, u64::saturating_add),
        };
        (ty, first) = (inner, first.saturating_add(before));
    }
    Ok((ty, first as usize..first.saturating_add(part_count(ty)) as usize))
}

/// Bytes from the start of the whole to a member that it has.
pub(super) fn member_offset(layouts: Layouts, mut ty: &Type, position: &[i64]) -> u64 {
    let step = |&number: &i64| {
        let (inner, offset) = match ty {
            Type::Struct(ty) => (&ty.fields[number as usize], layouts.field_offsets(ty)[number as usize]),
            Type::Array(array) => (&array.element, layouts.array_step(array) * number as u64),
            _ => (ty, 0),
        };
        ty = inner;
        offset
    };
    position.iter().map(step).sum()
}

/// `[1, 2] {attributes} : type`. Gives the whole and its member. Old files give each number a type.
fn parse_position(p: &mut Parser<'_>, draft: &mut Draft) -> Result<(Type, Type)> {
    let position =
        p.attr()?.as_ints().ok_or_else(|| Fault::invalid(draft.place, "a position is a list of integers"))?;
    let whole = p.attrs_and_type(draft)?;
    let inner = member(&whole, &position, draft.place)?.0.clone();
    draft.attrs.set("position", Attr::ints(position));
    Ok((whole, inner))
}

/// The member of the first operand that the op names.
fn named_member<'a>(op: OpRef<'a>) -> Result<(&'a Type, Range<usize>)> {
    let position = op.ints_attr("position")?;
    op.require(!position.is_empty(), "needs a position")?;
    member(op.operand(0)?.ty(), &position, op.place())
}

/// `%whole[1, 2] {attributes} : type`
fn parse_extract(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operand = p.operand()?;
    let (whole, inner) = parse_position(p, draft)?;
    draft.results.push(inner);
    p.push_operands(draft, &[operand], &whole)
}

fn verify_extract(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    op.fixed_operands::<1>()?;
    op.expect_result(named_member(op)?.0)
}

fn lower_extract(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.define_results(op, &cx.get(op.operand(0)?)[named_member(op)?.1])
}

/// `%member, %whole[1, 2] {attributes} : type`
fn parse_insert(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let [value, container] = p.fixed_operands()?;
    let (whole, inner) = parse_position(p, draft)?;
    draft.results.push(whole.clone());
    p.push_typed_operands(draft, &[container, value], &[whole, inner])
}

fn verify_insert(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let [whole, value] = op.fixed_operands()?;
    value.expect(named_member(op)?.0)?;
    op.expect_result(whole.ty())
}

fn lower_insert(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let [mut parts, value] = op.fixed_operands()?.map(|operand| cx.get(operand));
    parts[named_member(op)?.1].copy_from_slice(&value);
    cx.define_results(op, &parts)
}
