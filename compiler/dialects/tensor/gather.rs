//! `tensor.gather` and `tensor.scatter`, which move a slice for each tuple of coordinates.

use super::{CREATES, UPDATES, allocate_result, expect_element, ranked};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Attr, OpRef, Type, ValueRef};
use crate::lir::{Value, Values};
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser, Use};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("tensor.gather", parse_gather, verify_gather, lower_gather).on_tensors(CREATES),
    OpDef::custom("tensor.scatter", parse_scatter, verify_scatter, lower_scatter).on_tensors(UPDATES),
];

/// `%source[%coordinates] gather_dims([0, 1]) unique {attributes} : (types) -> type`
fn parse_gather(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let source = p.operand()?;
    parse_coordinates(p, draft, vec![source], "gather_dims")
}

/// `%slices into %whole[%coordinates] scatter_dims([0, 1]) unique {attributes} : (types) -> type`
fn parse_scatter(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = vec![p.operand()?, p.expect("into").and_then(|()| p.operand())?];
    parse_coordinates(p, draft, operands, "scatter_dims")
}

fn parse_coordinates<'s>(
    p: &mut Parser<'s>,
    draft: &mut Draft,
    mut operands: Vec<Use<'s>>,
    name: &'static str,
) -> Result<()> {
    operands.push(p.between("[", "]", Parser::operand)?);
    p.expect(name)?;
    draft.attrs.set(name, Attr::ints(p.between("(", ")", Parser::integers)?));
    if p.eat("unique") {
        draft.attrs.set("unique", Attr::Unit);
    }
    p.attrs_and_functional_type(draft, &operands)
}

fn verify_gather(op: OpRef<'_>) -> Result<()> {
    let [whole, coordinates] = op.fixed_operands()?;
    verify_shapes(op, "gather_dims", [whole, coordinates, op.result()?])
}

fn verify_scatter(op: OpRef<'_>) -> Result<()> {
    let [slices, whole, coordinates] = op.fixed_operands()?;
    op.require(op.has_attr("unique"), "needs `unique`")?;
    op.expect_result(whole.ty())?;
    verify_shapes(op, "scatter_dims", [whole, coordinates, slices])
}

fn verify_shapes(op: OpRef<'_>, name: &str, [whole, coordinates, slices]: [ValueRef<'_>; 3]) -> Result<()> {
    let (dims, shape) = (op.ints_attr(name)?, &ranked(whole)?.shape);
    let are_inside = dims.first().is_some_and(|&dim| dim >= 0) && dims.last() < Some(&(shape.len() as i64));
    let complaint = format_args!("needs increasing dimensions below {} as its `{name}`", shape.len());
    op.require(are_inside && dims.is_sorted_by(|a, b| a < b), complaint)?;
    coordinates.expect_that(|ty| ty.scalar().is_signless_or_index(), "integers as its coordinates")?;
    let batch = ranked(coordinates)?.shape.strip_suffix(&[Some(dims.len() as i64)]);
    let batch = batch.ok_or_else(|| coordinates.mistyped(format!("coordinates whose last size is {}", dims.len())))?;
    expect_element(slices, whole)?;
    let [kept, reduced] = [Some(Some(1)), None].map(|picked| {
        let own = (0..).zip(shape).filter_map(|(dim, &size)| if dims.contains(&dim) { picked } else { Some(size) });
        batch.iter().copied().chain(own).collect::<Vec<_>>()
    });
    if [&kept, &reduced].contains(&&ranked(slices)?.shape) {
        return Ok(());
    }
    let [kept, reduced] = [kept, reduced].map(|shape| Type::tensor(shape, whole.ty().scalar().clone()));
    Err(slices.mistyped(format!("`{kept}` or `{reduced}`")))
}

fn lower_gather(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (whole, coordinates) = (cx.view(op.operand(0)?)?, cx.view(op.operand(1)?)?);
    let (dims, batch) = (op.ints_attr("gather_dims")?, &coordinates.sizes[..coordinates.rank() - 1]);
    let keeps_dims = op.result()?.buffer_shape()?.len() == batch.len() + whole.rank();
    let own = (0..).zip(&whole.sizes).filter(|(dim, _)| keeps_dims || !dims.contains(dim));
    let sizes: Values = batch.iter().chain(own.map(|(_, size)| size)).copied().collect();
    let slices = allocate_result(cx, op, &sizes)?;
    each_pair(cx, &dims, [&whole, &coordinates, &slices], |cx, in_whole, in_slices| {
        let value = cx.read(&whole, in_whole);
        cx.write(&slices, in_slices, &value);
    })
}

fn lower_scatter(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let [slices, whole, coordinates] = op.fixed_operands()?;
    let (slices, whole, coordinates) = (cx.view(slices)?, cx.view(whole)?, cx.view(coordinates)?);
    each_pair(cx, &op.ints_attr("scatter_dims")?, [&whole, &coordinates, &slices], |cx, in_whole, in_slices| {
        let value = cx.read(&slices, in_slices);
        cx.write(&whole, in_whole, &value);
    })
}

/// Calls `visit` on the subscripts of each cell of the slices, after those of its cell in the whole.
fn each_pair(
    cx: &mut Cx<'_>,
    dims: &[i64],
    [whole, coordinates, slices]: [&View; 3],
    visit: impl FnOnce(&mut Cx<'_>, &[Value], &[Value]),
) -> Result<()> {
    let (batch, own) = slices.sizes.split_at(coordinates.rank() - 1);
    cx.for_each(batch, |cx, tuple| {
        let coordinate = |number: usize| {
            let number = cx.b.i64(number as i64);
            let value = cx.read(coordinates, &[tuple, &[number]].concat())[0];
            cx.widen_index(value)
        };
        let picked: Values = (0..dims.len()).map(coordinate).collect();
        cx.for_each(own, |cx, inside| {
            let mut in_whole = Values::from_slice(inside);
            for (&dim, &coordinate) in dims.iter().zip(&picked) {
                match own.len() == whole.rank() {
                    true => in_whole[dim as usize] = coordinate,
                    false => in_whole.insert(dim as usize, coordinate),
                }
            }
            visit(cx, &in_whole, &[tuple, inside].concat());
            Ok(())
        })
    })
}
