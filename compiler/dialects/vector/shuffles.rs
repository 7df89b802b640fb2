//! Vectors made from the lanes of others and from scalars.

use super::grid::{Grid, assemble};
use super::positions::parse_constant;
use super::{derived_type, dims_of, expect_fixed, shape_of, with_dimensions};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Attr, OpRef, Type, ValueRef, VectorDim, VectorType};
use crate::lir::Values;
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("vector.shuffle", parse_shuffle, verify_shuffle, lower_shuffle),
    OpDef::custom("vector.interleave", parse_interleave, verify_interleave, lower_interleave),
    OpDef::custom("vector.deinterleave", parse_deinterleave, verify_deinterleave, lower_deinterleave),
    OpDef::custom("vector.from_elements", parse_from_elements, verify_from_elements, lower_from_elements),
    OpDef::custom("vector.to_elements", parse_to_elements, verify_to_elements, lower_to_elements),
    OpDef::custom("vector.step", parse_from_elements, verify_step, lower_step),
];

/// `%a, %b [0, 3] : type, type`
fn parse_shuffle(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (operands, mask) = (p.fixed_operands::<2>()?, p.list("[", "]", parse_constant)?);
    p.attr_dict(draft)?;
    p.expect(":")?;
    let types = p.types()?;
    p.push_typed_operands(draft, &operands, &types)?;
    let dims = [&[VectorDim::fixed(mask.len() as i64)], dims_of(&types[0]).get(1..).unwrap_or_default()].concat();
    draft.results.push(derived_type(draft, &dims, types[0].scalar())?);
    draft.attrs.set("mask", Attr::ints(mask));
    Ok(())
}

/// The size of the first dimension, where a 0-D vector has one entry, and the other dimensions.
fn entries(ty: &VectorType) -> (i64, &[i64]) {
    ty.shape.split_first().map_or((1, &[]), |(&count, inner)| (count, inner))
}

fn verify_shuffle(op: OpRef<'_>) -> Result<()> {
    let ([a, b], mask) = (op.fixed_operands()?, op.ints_attr("mask")?);
    expect_fixed(a).and(expect_fixed(b))?;
    let (a, b) = (a.vector_type()?, b.vector_type()?);
    let alike = a.rank() == b.rank() && entries(a).1 == entries(b).1 && a.element == b.element;
    op.require(alike, "needs operands that differ only in their first dimension")?;
    op.require(!mask.is_empty(), "needs at least one position")?;
    let count = entries(a).0 + entries(b).0;
    op.require(mask.iter().all(|at| (-1..count).contains(at)), format_args!("needs positions below {count}, or -1"))?;
    let shape = [&[mask.len() as i64], entries(a).1].concat();
    op.expect_result(&Type::vector(shape, a.element.clone()))
}

fn lower_shuffle(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (rows, mask, result) = (cx.get_all(&op.operands()), op.ints_attr("mask")?, op.result()?.vector_type()?);
    // Any entry will do for the poison that -1 asks for.
    let picks = mask.iter().map(|&at| at.max(0) as usize);
    let shuffled: Values = if result.rank() == 1 {
        let lanes: Vec<_> = rows.iter().flat_map(|&row| cx.b.lanes_of(row)).collect();
        Values::from_elem(cx.b.pick(picks.map(|at| lanes[at])), 1)
    } else {
        let each = result.rows() / mask.len();
        picks.flat_map(|at| &rows[at * each..][..each]).copied().collect()
    };
    cx.define_results(op, &shuffled)
}

/// The dimensions of `ty`, with rows that are twice as long.
fn doubled(ty: &Type) -> Vec<VectorDim> {
    let mut dims = dims_of(ty);
    let row = dims.pop().unwrap_or(VectorDim::fixed(1));
    dims.push(VectorDim { size: 2 * row.size, ..row });
    dims
}

/// `%a, %b : type -> type`. The first form left out the result.
fn parse_interleave(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (operands, ty) = (p.fixed_operands::<2>()?, p.attrs_and_type(draft)?);
    let result = if p.eat("->") { p.ty()? } else { derived_type(draft, &doubled(&ty), ty.scalar())? };
    draft.results.push(result);
    p.push_operands(draft, &operands, &ty)
}

pub fn verify_interleave(op: OpRef<'_>) -> Result<()> {
    let [even, odd] = op.fixed_operands()?;
    odd.expect(even.ty())?;
    let half = even.vector_type()?;
    op.expect_result(&Type::vector_of(&doubled(even.ty()), half.element.clone()))
}

pub fn lower_interleave(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.lanewise(op, |cx, rows| {
        Ok([cx.b.pick(cx.b.lanes_of(rows[0]).flat_map(|(even, lane)| [(even, lane), (rows[1], lane)]))])
    })
}

/// `%a : type -> type`, with two results.
fn parse_deinterleave(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (source, (from, to)) = (p.operand()?, p.attrs_and_conversion(draft, "->")?);
    draft.results = vec![to; 2];
    p.push_operands(draft, &[source], &from)
}

fn verify_deinterleave(op: OpRef<'_>) -> Result<()> {
    let [source] = op.fixed_operands()?;
    let mut half = with_dimensions(source)?.clone();
    op.require(half.lanes().is_multiple_of(2), "needs an even size in the last dimension")?;
    half.shape.last_mut().into_iter().for_each(|lanes| *lanes /= 2);
    op.expect_types("result", &op.results(), [&Type::Vector(half.into()); 2])
}

fn lower_deinterleave(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    cx.lanewise(op, |cx, rows| Ok([0, 1].map(|first| cx.b.pick(cx.b.lanes_of(rows[0]).skip(first).step_by(2)))))
}

/// `%a, %b : type`
fn parse_from_elements(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (scalars, ty) = (p.operands()?, p.attrs_and_type(draft)?);
    p.push_operands(draft, &scalars, ty.scalar())?;
    draft.results.push(ty);
    Ok(())
}

fn expect_elements(noun: &str, scalars: &[ValueRef<'_>], vector: ValueRef<'_>) -> Result<()> {
    let ty = vector.vector_type()?;
    expect_fixed(vector)?;
    vector.op.expect_types(noun, scalars, std::iter::repeat_n(&ty.element, ty.element_count()))
}

fn verify_from_elements(op: OpRef<'_>) -> Result<()> {
    expect_elements("operand", &op.operands(), op.result()?)
}

fn lower_from_elements(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let rows = Grid::of(&cx.get_all(&op.operands()), op.result()?).rows(&mut cx.b);
    cx.define_results(op, &rows)
}

/// `%a : type`
fn parse_to_elements(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (source, ty) = (p.operand()?, p.attrs_and_type(draft)?);
    draft.results = vec![ty.scalar().clone(); shape_of(&ty).iter().product::<i64>() as usize];
    p.push_operands(draft, &[source], &ty)
}

fn verify_to_elements(op: OpRef<'_>) -> Result<()> {
    expect_elements("result", &op.results(), op.fixed_operands::<1>()?[0])
}

fn lower_to_elements(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let source = op.operand(0)?;
    let elements = Grid::of(&cx.get(source), source).elements();
    let scalars = assemble(&mut cx.b, &elements, &[]);
    cx.define_results(op, &scalars)
}

fn verify_step(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.result()?.expect_that(|ty| shape_of(ty).len() == 1 && *ty.scalar() == Type::Index, "a 1-D vector of indices")
}

pub fn lower_step(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let steps = cx.b.iota(cx.layouts.row(op.result()?.ty()));
    cx.define_results(op, &[steps])
}
