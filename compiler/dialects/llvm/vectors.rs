//! Lanes of vectors.

use super::verify_types;
use crate::diagnostics::{Fault, Result};
use crate::dialects::OpDef;
use crate::ir::{Attr, OpRef, Type, VectorDim};
use crate::limits;
use crate::lir::{Builder, IntCond, Op, Scalar, Value};
use crate::lower::Cx;
use crate::lower::Lower::Formula;
use crate::syntax::{Draft, Parser, Use};

pub(super) const OPS: &[OpDef] = &[
    OpDef::new("llvm.extractelement", parse_extract, verify_extract, Formula(|b, x| lane_at(b, x[0], x[1]))),
    OpDef::new("llvm.insertelement", parse_insert, verify_insert, Formula(|b, x| with_lane(b, x[0], x[1], x[2]))),
    OpDef::custom("llvm.shufflevector", parse_shuffle, verify_shuffle, |cx, op| lower_shuffle(cx, op, "mask")),
];

/// `[%position : type] {attributes} : vector type`
fn parse_position<'s>(p: &mut Parser<'s>, draft: &mut Draft) -> Result<(Use<'s>, Type, Type)> {
    let (position, ty) = p.between("[", "]", |p| Ok((p.operand()?, p.colon_type()?)))?;
    Ok((position, ty, p.attrs_and_type(draft)?))
}

fn parse_extract(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let vector = p.operand()?;
    let (position, position_type, ty) = parse_position(p, draft)?;
    draft.results.push(ty.scalar().clone());
    p.push_typed_operands(draft, &[vector, position], &[ty, position_type])
}

fn verify_extract(op: OpRef<'_>) -> Result<()> {
    verify_types(op).and(verify_lane_at(op))
}

pub fn verify_lane_at(op: OpRef<'_>) -> Result<()> {
    let [vector, position] = op.fixed_operands()?;
    position.expect_that(Type::is_int, "an integer")?;
    op.expect_result(&vector.vector_type()?.element)
}

/// A position past the end gives any lane.
pub fn lane_at(b: &mut Builder, vector: Value, position: Value) -> Value {
    let position = b.resize(position, Scalar::I32, false);
    if let Some(lane) = b.bits(position) {
        return b.extract(vector, lane as usize % b.ty(vector).lanes());
    }
    let first = b.extract(vector, 0);
    (1..b.ty(vector).lanes()).fold(first, |other, lane| {
        let (is_meant, own) = (b.with(Op::Cmp(IntCond::Eq), position, lane as i64), b.extract(vector, lane));
        b.select(is_meant, own, other)
    })
}

fn parse_insert(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let [value, vector] = p.fixed_operands()?;
    let (position, position_type, ty) = parse_position(p, draft)?;
    draft.results.push(ty.clone());
    p.push_typed_operands(draft, &[vector, value, position], &[ty.clone(), ty.scalar().clone(), position_type])
}

fn verify_insert(op: OpRef<'_>) -> Result<()> {
    verify_types(op).and(verify_with_lane(op))
}

pub fn verify_with_lane(op: OpRef<'_>) -> Result<()> {
    let [vector, value, position] = op.fixed_operands()?;
    position.expect_that(Type::is_int, "an integer")?;
    value.expect(&vector.vector_type()?.element)?;
    op.expect_result(vector.ty())
}

pub fn with_lane(b: &mut Builder, vector: Value, value: Value, position: Value) -> Value {
    let (position, lanes) = (b.resize(position, Scalar::I32, false), b.ty(vector).lanes());
    if let Some(lane) = b.bits(position) {
        return b.insert(vector, lane as usize % lanes, value);
    }
    let numbers = b.iota(Scalar::I32.times(lanes));
    let [positions, values] = [position, value].map(|scalar| b.splat(scalar, lanes));
    let is_meant = b.cmp(IntCond::Eq, numbers, positions);
    b.select(is_meant, values, vector)
}

/// `%a, %b [0, -1] {attributes} : type`. Old files repeat the type.
fn parse_shuffle(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = p.fixed_operands::<2>()?;
    let is_usable = |mask: &Vec<i64>| (1..=limits::VECTOR_ELEMENTS).contains(&(mask.len() as i64));
    let complaint = || Fault::invalid(draft.place, format!("a mask lists 1 to {} lanes", limits::VECTOR_ELEMENTS));
    let mask = p.attr()?.as_ints().filter(is_usable).ok_or_else(complaint)?;
    let ty = p.attrs_and_type(draft)?;
    if p.eat(",") {
        p.ty()?;
    }
    draft.results.push(Type::vector_of(&[picked_dim(&mask, &ty)], ty.scalar().clone()));
    draft.attrs.set("mask", Attr::ints(mask));
    p.push_operands(draft, &operands, &ty)
}

fn verify_shuffle(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    op.operand(1)?.expect(op.operand(0)?.ty())?;
    let is_splat = op.ints_attr("mask")?.iter().all(|&pick| pick == 0);
    op.require(is_splat || !op.operand(0)?.ty().is_scalable(), "can pick only lane 0 of a scalable vector")?;
    verify_picks(op, "mask")
}

fn picked_dim(picks: &[i64], source: &Type) -> VectorDim {
    VectorDim { size: picks.len() as i64, is_scalable: source.is_scalable() }
}

/// Attribute `name` lists lanes of two vectors laid end to end, or -1 for any value.
pub fn verify_picks(op: OpRef<'_>, name: &str) -> Result<()> {
    let ([first, second], picks) = (op.fixed_operands()?, op.ints_attr(name)?);
    let (left, right) = (first.vector_type()?, second.vector_type()?);
    op.require(left.element == right.element, "needs vectors of one element type")?;
    let lanes = (left.lanes() + right.lanes()) as i64;
    op.require(picks.iter().all(|pick| (-1..lanes).contains(pick)), format_args!("can pick only lanes below {lanes}"))?;
    op.expect_result(&Type::vector_of(&[picked_dim(&picks, first.ty())], left.element.clone()))
}

pub fn lower_shuffle(cx: &mut Cx<'_>, op: OpRef<'_>, name: &str) -> Result<()> {
    let lanes: Vec<_> = cx.get_all(&op.operands()).into_iter().flat_map(|vector| cx.b.lanes_of(vector)).collect();
    let picked = cx.b.pick(op.ints_attr(name)?.into_iter().map(|pick| lanes[pick.max(0) as usize]));
    cx.define_results(op, &[picked])
}
