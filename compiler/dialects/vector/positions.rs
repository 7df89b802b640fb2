//! `vector.extract` and `vector.insert`. A position outside the vector gives poison, and touches nothing.

use super::grid::{Grid, number_of};
use super::{attr_name, dims_of, shape_of, staging, vector_or_scalar};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::ir::{Attr, DYNAMIC, Mixed, OpRef, Type};
use crate::lir::{Op, Value, Values};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser, Use};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("vector.extract", parse_extract, verify_extract, lower_extract).formerly(&["vector.extractelement"]),
    OpDef::custom("vector.insert", parse_insert, verify_insert, lower_insert).formerly(&["vector.insertelement"]),
];

/// `3`, and in older files `3 : i32`.
pub(super) fn parse_constant(p: &mut Parser<'_>) -> Result<i64> {
    let number = p.integer()?;
    if p.sees(":") {
        p.colon_type()?;
    }
    Ok(number)
}

/// `[3, %i]`, and in the ops on one element `[%i : i32]`. Gives the length, and the values with their types.
fn parse_position<'s>(p: &mut Parser<'s>, draft: &mut Draft) -> Result<(usize, Vec<Use<'s>>, Vec<Type>)> {
    let (mut uses, mut types) = (Vec::new(), Vec::new());
    let entries = p.list("[", "]", |p| {
        if !p.sees_operand() {
            return parse_constant(p);
        }
        uses.push(p.operand()?);
        types.push(if draft.old_name { p.colon_type()? } else { Type::Index });
        Ok(DYNAMIC)
    })?;
    let length = entries.len();
    if !draft.old_name || uses.len() < length {
        draft.attrs.set("static_position", Attr::ints(entries));
    }
    Ok((length, uses, types))
}

/// `%vector[position] : type from type`. Older files leave out the result's.
fn parse_extract(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (source, (length, uses, types)) = (p.operand()?, parse_position(p, draft)?);
    let first = p.attrs_and_type(draft)?;
    let (result, from) = match p.eat("from") {
        true => (first, p.ty()?),
        false => (vector_or_scalar(dims_of(&first).get(length..).unwrap_or_default(), first.scalar()), first),
    };
    draft.results.push(result);
    p.push_operands(draft, &[source], &from)?;
    p.push_typed_operands(draft, &uses, &types)
}

/// `%part, %vector[position] : type into type`. The op on one element leaves out the part's.
fn parse_insert(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (operands, (_, uses, types)) = (p.fixed_operands::<2>()?, parse_position(p, draft)?);
    let (part, whole) = match draft.old_name {
        true => p.attrs_and_type(draft).map(|whole| (whole.scalar().clone(), whole))?,
        false => p.attrs_and_conversion(draft, "into")?,
    };
    draft.results.push(whole.clone());
    p.push_typed_operands(draft, &operands, &[part, whole])?;
    p.push_typed_operands(draft, &uses, &types)
}

/// The position in the vector that is operand `vector`. The ops on one element had only operands, of any width.
fn position(op: OpRef<'_>, vector: usize) -> Result<Vec<Mixed<'_>>> {
    let (name, dynamic) = (attr_name(op, "static_position", "position"), op.operands_from(vector + 1));
    if op.has_attr(name) {
        op.expect_indices(&dynamic, dynamic.len())?;
        return op.mixed(name, &dynamic);
    }
    dynamic.iter().try_for_each(|index| index.expect_that(Type::is_signless_or_index, "an integer as its position"))?;
    Ok(dynamic.into_iter().map(Mixed::Dynamic).collect())
}

/// The type of what lies at the position in operand `vector`.
fn part_type(op: OpRef<'_>, vector: usize) -> Result<Type> {
    let (whole, position) = (op.operand(vector)?.vector_type()?, position(op, vector)?);
    let dims = whole.dims();
    let inner = dims.get(position.len()..).ok_or_else(|| op.invalid("has more positions than dimensions"))?;
    for (index, &size) in position.iter().zip(&whole.shape) {
        let inside = index.extent().is_none_or(|index| (-1..size).contains(&index));
        op.require(inside, format_args!("needs a position below {size}, or -1"))?;
    }
    Ok(vector_or_scalar(inner, &whole.element))
}

fn verify_extract(op: OpRef<'_>) -> Result<()> {
    let part = part_type(op, 0)?;
    // Upstream lets a scalar and a vector of one lane stand for each other.
    let lone = [part.scalar().clone(), Type::vector([1], part.scalar().clone())];
    if lone.contains(&part) && lone.contains(op.result()?.ty()) { Ok(()) } else { op.expect_result(&part) }
}

fn verify_insert(op: OpRef<'_>) -> Result<()> {
    op.operand(0)?.expect(&part_type(op, 1)?)?;
    op.expect_result(op.operand(1)?.ty())
}

/// The position, brought inside the vector: the constants that it starts with, and the rest.
fn lower_position(cx: &mut Cx<'_>, op: OpRef<'_>, vector: usize) -> Result<(Vec<i64>, Values)> {
    let (indices, shape) = (cx.mixed(&position(op, vector)?), shape_of(op.operand(vector)?.ty()));
    let clamp = |(&index, &size): (&Value, &i64)| match size {
        1 => cx.b.i64(0),
        _ => cx.b.with(Op::MinU, index, size - 1),
    };
    let indices: Values = indices.iter().zip(shape).map(clamp).collect();
    let known: Vec<_> = indices.iter().map_while(|&index| cx.b.signed(index)).collect();
    let rest = indices[known.len()..].into();
    Ok((known, rest))
}

/// The rows of a vector of `shape` that lie under `position`, which leaves a dimension over.
fn rows_under(position: &[i64], shape: &[i64]) -> std::ops::Range<usize> {
    let outer = &shape[..shape.len() - 1];
    let first = number_of(position, outer);
    first..first + outer[position.len()..].iter().product::<i64>() as usize
}

fn lower_extract(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (source, result, (known, dynamic)) = (op.operand(0)?, op.result()?, lower_position(cx, op, 0)?);
    let (rows, ty) = (cx.get(source), source.vector_type()?);
    let part = if dynamic.is_empty() {
        Grid::of(&rows, source).at(&known).rows(&mut cx.b)
    } else {
        let inner = Grid::new(&rows[rows_under(&known, &ty.shape)], &ty.shape[known.len()..]);
        let view = inner.in_memory(cx, &ty.element).select_dims(0..dynamic.len());
        let from = cx.unchecked_access(&view, &dynamic);
        let (address, parts) = (cx.b.address_of(&from), cx.layouts.parts(result.ty()));
        cx.b.load_rows(address, parts[0], parts.len())
    };
    cx.define_results(op, &part)
}

fn lower_insert(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (part, whole, (known, dynamic)) = (cx.get(op.operand(0)?), op.operand(1)?, lower_position(cx, op, 1)?);
    let (mut rows, ty) = (cx.get(whole), whole.vector_type()?);
    if known.len() == ty.rank() {
        let number = number_of(&known, &ty.shape);
        let row = &mut rows[number / ty.lanes()];
        *row = cx.b.insert(*row, number % ty.lanes(), part[0]);
        return cx.define_results(op, &rows);
    }
    let (changed, shape) = (&mut rows[rows_under(&known, &ty.shape)], &ty.shape[known.len()..]);
    if dynamic.is_empty() {
        changed.copy_from_slice(&part);
    } else {
        let view = staging::stage(cx, &ty.element, shape, changed);
        let to = cx.unchecked_access(&view.select_dims(0..dynamic.len()), &dynamic);
        let address = cx.b.address_of(&to);
        cx.b.store_rows(address, &part);
        changed.copy_from_slice(&staging::unstage(cx, &view, shape));
    }
    cx.define_results(op, &rows)
}
