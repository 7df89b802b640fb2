//! Constants, and the members of vectors, arrays and structs.

use std::ops::Range;

use super::verify_types;
use crate::diagnostics::{Fault, Place, Result};
use crate::dialects::OpDef;
use crate::dialects::llvm::aggregates::{member, members};
use crate::dialects::llvm::constants::{lower_constant, lower_zeros, parse_nullary, verify_value};
use crate::dialects::llvm::vectors::{
    lane_at, lower_shuffle, verify_lane_at, verify_picks, verify_with_lane, with_lane,
};
use crate::ir::{Attr, OpRef, Type};
use crate::lower::Cx;
use crate::lower::Lower::Formula;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("spirv.Constant", parse_constant, verify_constant, lower_constant).formerly(&["spv.constant"]),
    OpDef::custom("spirv.Undef", parse_nullary, verify_nullary, lower_zeros).formerly(&["spv.undef"]),
    OpDef::custom("spirv.CompositeConstruct", parse_construct, verify_construct, lower_construct),
    OpDef::custom("spirv.CompositeExtract", parse_extract, verify_extract, lower_extract),
    OpDef::custom("spirv.CompositeInsert", parse_insert, verify_insert, lower_insert),
    OpDef::new(
        "spirv.VectorExtractDynamic",
        parse_lane_at,
        |op| verify_types(op).and(verify_lane_at(op)),
        Formula(|b, x| lane_at(b, x[0], x[1])),
    ),
    OpDef::new(
        "spirv.VectorInsertDynamic",
        parse_with_lane,
        |op| verify_types(op).and(verify_with_lane(op)),
        Formula(|b, x| with_lane(b, x[0], x[1], x[2])),
    ),
    OpDef::custom("spirv.VectorShuffle", parse_shuffle, verify_shuffle, |cx, op| lower_shuffle(cx, op, "components")),
];

/// `value`, and then `: type` if the value's own is none of SPIR-V's.
fn parse_constant(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let value = p.attr()?;
    let ty = value.ty().filter(|ty| !ty.is_tensor()).cloned().map_or_else(|| p.colon_type(), Ok)?;
    draft.attrs.set("value", value);
    draft.results.push(ty);
    Ok(())
}

fn verify_nullary(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.result()?;
    verify_types(op)
}

fn verify_constant(op: OpRef<'_>) -> Result<()> {
    verify_nullary(op)?;
    let value = op.typed_attr("value", "a constant", Some)?;
    value.ty().filter(|ty| !ty.is_tensor()).map_or(Ok(()), |ty| op.expect_result(ty))?;
    verify_value(op, value, op.result()?.ty())
}

/// `%a, %b {attributes} : (types) -> type`
fn parse_construct(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = p.operands()?;
    p.attrs_and_functional_type(draft, &operands)
}

/// A vector may be made of shorter ones too.
fn verify_construct(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let (operands, result) = (op.operands(), op.result()?);
    let Type::Vector(vector) = result.ty() else {
        result.expect_that(|ty| matches!(ty, Type::Struct(_) | Type::Array(_)), "a composite")?;
        op.expect_count("member", operands.len(), members(result.ty()).len())?;
        return op.expect_types("member", &operands, members(result.ty()));
    };
    operands.iter().try_for_each(|part| part.expect(&part.ty().with_scalar(vector.element.clone())))?;
    let lanes = operands.iter().map(|part| part.vector_type().map_or(1, |part| part.lanes())).sum();
    op.expect_count("lane", lanes, vector.lanes())
}

fn lower_construct(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let parts = cx.get_all(&op.operands());
    if op.result()?.vector_type().is_err() {
        return cx.define_results(op, &parts);
    }
    let lanes: Vec<_> = parts.iter().flat_map(|&part| cx.b.lanes_of(part)).collect();
    let vector = cx.b.pick(lanes);
    cx.define_results(op, &[vector])
}

/// What a list of indices leads to.
struct Member<'t> {
    ty: &'t Type,
    parts: Range<usize>,
    /// If the last index is into a vector, which is then the only part.
    lane: Option<usize>,
}

impl<'t> Member<'t> {
    fn new(whole: &'t Type, indices: &[i64], place: Place) -> Result<Self> {
        let (&last, outer) = indices.split_last().ok_or_else(|| Fault::invalid(place, "a member needs an index"))?;
        match member(whole, outer, place)? {
            (Type::Vector(vector), parts) if (0..vector.lanes() as i64).contains(&last) => {
                Ok(Self { ty: &vector.element, parts, lane: Some(last as usize) })
            }
            _ => member(whole, indices, place).map(|(ty, parts)| Self { ty, parts, lane: None }),
        }
    }

    /// In the op's operand `number`.
    fn of(op: OpRef<'t>, number: usize) -> Result<Self> {
        Self::new(op.operand(number)?.ty(), &op.ints_attr("indices")?, op.place())
    }
}

/// `[0 : i32, 1 : i32]`, stored as attribute `name`.
fn parse_indices(p: &mut Parser<'_>, draft: &mut Draft, name: &'static str) -> Result<Vec<i64>> {
    let indices = p.attr()?.as_ints().ok_or_else(|| Fault::invalid(draft.place, "indices are a list of integers"))?;
    draft.attrs.set(name, Attr::ints(indices.clone()));
    Ok(indices)
}

/// `%whole[indices] : type`
fn parse_extract(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (operand, indices, whole) = (p.operand()?, parse_indices(p, draft, "indices")?, p.colon_type()?);
    draft.results.push(Member::new(&whole, &indices, draft.place)?.ty.clone());
    p.push_operands(draft, &[operand], &whole)
}

fn verify_extract(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    op.fixed_operands::<1>()?;
    op.expect_result(Member::of(op, 0)?.ty)
}

fn lower_extract(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (Member { parts, lane, .. }, mut whole) = (Member::of(op, 0)?, cx.get(op.operand(0)?));
    if let Some(lane) = lane {
        whole[parts.start] = cx.b.extract(whole[parts.start], lane);
    }
    cx.define_results(op, &whole[parts])
}

/// `%member, %whole[indices] : member type into type`
fn parse_insert(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = p.fixed_operands::<2>()?;
    parse_indices(p, draft, "indices")?;
    let (inner, whole) = p.attrs_and_conversion(draft, "into")?;
    draft.results.push(whole.clone());
    p.push_typed_operands(draft, &operands, &[inner, whole])
}

fn verify_insert(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let [value, whole] = op.fixed_operands()?;
    value.expect(Member::of(op, 1)?.ty)?;
    op.expect_result(whole.ty())
}

fn lower_insert(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (Member { parts, lane, .. }, [value, mut whole]) =
        (Member::of(op, 1)?, op.fixed_operands()?.map(|operand| cx.get(operand)));
    match lane {
        Some(lane) => whole[parts.start] = cx.b.insert(whole[parts.start], lane, value[0]),
        None => whole[parts].copy_from_slice(&value),
    }
    cx.define_results(op, &whole)
}

/// `%vector[%position] {attributes} : type, position type`
fn parse_lane_at(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = [p.operand()?, p.between("[", "]", Parser::operand)?];
    let (ty, position) = p.attrs_and_conversion(draft, ",")?;
    draft.results.push(ty.scalar().clone());
    p.push_typed_operands(draft, &operands, &[ty, position])
}

/// `%value, %vector[%position] {attributes} : type, position type`
fn parse_with_lane(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let ([value, vector], position) = (p.fixed_operands()?, p.between("[", "]", Parser::operand)?);
    let (ty, position_type) = p.attrs_and_conversion(draft, ",")?;
    draft.results.push(ty.clone());
    p.push_typed_operands(draft, &[vector, value, position], &[ty.clone(), ty.scalar().clone(), position_type])
}

/// `{attributes} [indices] %a, %b : type, type -> type`. Old files put each type after its value.
fn parse_shuffle(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.attr_dict(draft)?;
    parse_indices(p, draft, "components")?;
    let first = p.operand()?;
    let first_type = if p.sees(":") { Some(p.colon_type()?) } else { None };
    p.expect(",")?;
    let second = p.operand()?;
    p.expect(":")?;
    let types: Vec<_> = first_type.into_iter().chain(p.types()?).collect();
    p.push_typed_operands(draft, &[first, second], &types)?;
    draft.results = p.arrow_types()?;
    Ok(())
}

fn verify_shuffle(op: OpRef<'_>) -> Result<()> {
    verify_types(op).and(verify_picks(op, "components"))
}
