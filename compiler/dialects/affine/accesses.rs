//! Loads and stores at affine subscripts.

use super::operands::{Role, role, verify_inputs};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::memref::access::parse_prefetch_hints;
use crate::ir::{AffineMap, Attr, MemRefType, OpRef, Type, ValueRef};
use crate::lir::{Access, Op, Values};
use crate::lower::{Cx, Lower};
use crate::syntax::{Draft, Parser, Use};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("affine.load", parse_load, verify_load, lower_load),
    OpDef::custom("affine.store", parse_store, verify_store, lower_store),
    OpDef::custom("affine.vector_load", parse_load, verify_load, lower_load),
    OpDef::custom("affine.vector_store", parse_store, verify_store, lower_store),
    OpDef::new("affine.prefetch", parse_prefetch, verify_prefetch, Lower::Nothing),
];

fn moves_vector(name: &str) -> bool {
    name.starts_with("affine.vector_")
}

/// `%memref[%i + 1, symbol(%n)]`. Gives the memref and the map's operands.
fn parse_cell<'s>(p: &mut Parser<'s>, draft: &mut Draft) -> Result<(Use<'s>, Vec<Use<'s>>)> {
    let (memref, (map, inputs)) = (p.operand()?, p.affine_of_values("[", "]")?);
    draft.attrs.set("map", Attr::map(map));
    Ok((memref, inputs))
}

/// `{attributes} : memref type`, then `, vector type` if the op moves one. Gives the type that moves.
fn parse_types<'s>(p: &mut Parser<'s>, draft: &mut Draft, (memref, inputs): (Use<'s>, Vec<Use<'s>>)) -> Result<Type> {
    let ty = p.attrs_and_type(draft)?;
    p.push_operands(draft, &[memref], &ty)?;
    p.push_operands(draft, &inputs, &Type::Index)?;
    if moves_vector(draft.syntax.name) {
        return p.expect(",").and_then(|()| p.ty());
    }
    Ok(ty.element().unwrap_or(&ty).clone())
}

fn parse_load(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let cell = parse_cell(p, draft)?;
    parse_types(p, draft, cell).map(|ty| draft.results.push(ty))
}

fn parse_store(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let value = p.operand()?;
    p.expect(",")?;
    let cell = parse_cell(p, draft)?;
    let ty = parse_types(p, draft, cell)?;
    draft.operands.insert(0, p.resolve(value, &ty)?);
    Ok(())
}

/// `%memref[...], read, locality<3>, data {attributes} : type`
fn parse_prefetch(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let cell = parse_cell(p, draft)?;
    parse_prefetch_hints(p, draft)?;
    parse_types(p, draft, cell).map(drop)
}

/// The type of the memref that is operand `at`, and the map that gives its subscripts.
fn subscripted<'a>(op: OpRef<'a>, at: usize) -> Result<(&'a MemRefType, &'a AffineMap)> {
    let (memref, map) = (op.operand(at)?.memref_type()?, op.map_attr("map")?);
    op.expect_count("subscript", map.results.len(), memref.rank())?;
    Ok((memref, map))
}

fn verify_access(op: OpRef<'_>, at: usize, moved: ValueRef<'_>) -> Result<()> {
    let (memref, map) = subscripted(op, at)?;
    verify_inputs(op, map, &op.operands_from(at + 1))?;
    if !moves_vector(op.name()) {
        return moved.expect(&memref.element);
    }
    let is_right =
        |ty: &Type| matches!(ty, Type::Vector(vector) if vector.rank() > 0 && vector.element == memref.element);
    moved.expect_that(is_right, &format!("a vector of `{}` with a dimension", memref.element))
}

fn verify_load(op: OpRef<'_>) -> Result<()> {
    verify_access(op, 0, op.result()?)
}

fn verify_store(op: OpRef<'_>) -> Result<()> {
    op.expect_no_results()?;
    verify_access(op, 1, op.operand(0)?)
}

fn verify_prefetch(op: OpRef<'_>) -> Result<()> {
    op.expect_no_results()?;
    let inputs = op.operands_from(1);
    op.expect_indices(&inputs, subscripted(op, 0)?.1.inputs())?;
    op.require(inputs.into_iter().all(|input| role(input) != Role::Neither), "has a subscript that is not affine")?;
    op.require((0..=3).contains(&op.int_attr("localityHint")?), "needs a locality from 0 to 3")
}

/// Those of the memref that is operand `at`.
fn subscripts(cx: &mut Cx<'_>, op: OpRef<'_>, at: usize) -> Result<Values> {
    let inputs = cx.indices(&op.operands_from(at + 1));
    cx.affine_map(op.map_attr("map")?, &inputs)
}

/// Where each row of a vector lies.
fn rows(cx: &mut Cx<'_>, op: OpRef<'_>, at: usize, moved: ValueRef<'_>) -> Result<Vec<Access>> {
    let (view, vector) = (cx.view(op.operand(at)?)?, moved.vector_type()?);
    let first = subscripts(cx, op, at)?;
    let is_dense = view.strides.last().is_none_or(|&stride| cx.b.signed(stride) == Some(1));
    if vector.rank() > view.rank().max(1) || !(is_dense || vector.lanes() == 1) {
        return Err(op.unsupported(format!("`{}` of more than the memref's adjacent cells", op.name())));
    }
    let row = |mut number: i64| {
        let mut indices = first.clone();
        for (index, &size) in indices.iter_mut().rev().zip(vector.shape.iter().rev()).skip(1) {
            *index = cx.b.with(Op::Add, *index, number % size);
            number /= size;
        }
        let start = cx.access(&view, &indices);
        if let Some(last) = indices.last_mut().filter(|_| cx.settings.check_bounds) {
            *last = cx.b.with(Op::Add, *last, vector.lanes() as i64 - 1);
            cx.access(&view, &indices);
        }
        start
    };
    Ok((0..vector.rows() as i64).map(row).collect())
}

fn lower_load(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let result = op.result()?;
    let parts = if moves_vector(op.name()) {
        let ty = cx.layouts.row(result.ty());
        rows(cx, op, 0, result)?.into_iter().map(|from| cx.b.load(ty, from)).collect()
    } else {
        let indices = subscripts(cx, op, 0)?;
        cx.read_element(op.operand(0)?, &indices)?
    };
    cx.define_results(op, &parts)
}

fn lower_store(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let value = op.operand(0)?;
    let parts = cx.lasting_parts(op, value)?;
    if moves_vector(op.name()) {
        rows(cx, op, 1, value)?.into_iter().zip(parts).for_each(|(to, row)| cx.b.store(row, to));
    } else {
        let indices = subscripts(cx, op, 1)?;
        cx.write_element(op.operand(1)?, &indices, &parts)?;
    }
    Ok(())
}
