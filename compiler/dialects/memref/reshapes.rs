//! The ops that give all of a memref's cells in another shape.

use super::{expect_layout, expect_same_contents, expect_same_element, row_major_type, strides_of, view_at_rank};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::extents_agree;
use crate::dialects::reassociation::{Groups, collapsed_groups, expand, expanded_groups, parse_regrouping};
use crate::ir::{AffineMap, Attr, Extent, Layout, OpRef, Strides, Type, multiply_extents};
use crate::lir::{IntCond, Op, Value, Values};
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("memref.expand_shape", parse_regrouping, verify_expand, lower_expand)
        .formerly(&["linalg.expand_shape"]),
    OpDef::custom("memref.collapse_shape", parse_regrouping, verify_collapse, lower_collapse)
        .formerly(&["linalg.collapse_shape"]),
    OpDef::custom("memref.transpose", parse_transpose, verify_transpose, lower_transpose),
    OpDef::custom("memref.reshape", parse_reshape, verify_reshape, lower_reshape).formerly(&["memref_reshape"]),
];

/// Whether the op's operand has no layout, and so neither may its result. One with a layout passes that on.
fn is_row_major(op: OpRef<'_>) -> Result<bool> {
    let (source, result) = (op.operand(0)?.memref_type()?, op.result()?);
    let is_plain = source.layout == Layout::Identity || source.strides() == Some(Strides::row_major(&[None]));
    let wanted = if is_plain { "a result with no layout" } else { "a result with a layout, as its operand has one" };
    let fits = is_plain == (result.memref_type()?.layout == Layout::Identity);
    result.expect_that(|_| fits, wanted).map(|()| is_plain)
}

fn verify_expand(op: OpRef<'_>) -> Result<()> {
    let (groups, source, shape) = (expanded_groups(op)?, strides_of(op.operand(0)?)?, op.result()?.buffer_shape()?);
    expect_same_contents(op)?;
    if is_row_major(op)? {
        return Ok(());
    }
    expect_layout(op, expanded_layout(groups, source, shape))
}

pub fn expanded_layout(groups: Groups, source: Strides, shape: &[Extent]) -> Strides {
    let mut strides = vec![Some(1); shape.len()];
    for (group, mut stride) in groups.into_iter().zip(source.strides) {
        for dim in group.rev() {
            strides[dim] = stride;
            stride = multiply_extents(stride, shape[dim]);
        }
    }
    Strides { offset: source.offset, strides }
}

pub fn lower_expand(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let source = cx.view(op.operand(0)?)?;
    let view = expand(cx, op, &source)?;
    cx.define_view(op.result()?, &view)
}

fn verify_collapse(op: OpRef<'_>) -> Result<()> {
    let (groups, source, shape) = (collapsed_groups(op)?, strides_of(op.operand(0)?)?, op.operand(0)?.buffer_shape()?);
    expect_same_contents(op)?;
    if is_row_major(op)? {
        return Ok(());
    }
    let joined = |group: std::ops::Range<usize>| {
        joined_stride(&shape[group.clone()], &source.strides[group.clone()]).ok_or_else(|| {
            op.invalid(format!("cannot join dimensions {} to {}, which are not contiguous", group.start, group.end - 1))
        })
    };
    expect_layout(
        op,
        Strides { offset: source.offset, strides: groups.into_iter().map(joined).collect::<Result<_>>()? },
    )
}

/// The stride of dimensions taken as one, unless they are known not to follow each other.
fn joined_stride(sizes: &[Extent], strides: &[Extent]) -> Option<Extent> {
    let inner = sizes.iter().rposition(|&size| size != Some(1)).unwrap_or(0);
    // A dynamic size may be 1, and then the stride is that of a dimension further out.
    let joined = strides[inner].filter(|_| inner == 0 || sizes[inner].is_some());
    let mut next = joined;
    let follows = |dim: usize| {
        next = multiply_extents(next, sizes[dim + 1]);
        sizes[dim] == Some(1) || extents_agree(next, strides[dim])
    };
    (0..inner).rev().all(follows).then_some(joined)
}

pub fn lower_collapse(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (source, is_row_major) = (cx.view(op.operand(0)?)?, is_row_major(op)?);
    let mut view = source.select_dims([]);
    for group in collapsed_groups(op)? {
        let (mut size, mut stride) = (source.sizes[group.start], source.strides[group.start]);
        for dim in group.skip(1) {
            let (inner_size, inner_stride) = (source.sizes[dim], source.strides[dim]);
            let is_unit = if is_row_major { cx.b.bool(false) } else { cx.b.with(Op::Cmp(IntCond::Eq), inner_size, 1) };
            (size, stride) = (cx.b.mul(size, inner_size), cx.b.select(is_unit, stride, inner_stride));
        }
        view.sizes.push(size);
        view.strides.push(stride);
    }
    cx.define_view(op.result()?, &view)
}

/// `%source (i, j) -> (j, i) {attributes} : type to type`
fn parse_transpose(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (source, mut map) = (p.operand()?, p.affine_map()?);
    let (from, to) = p.attrs_and_conversion(draft, "to")?;
    // In the standard dialect, the result's type was laid out for the inverse permutation.
    if let (true, Some(picks), Type::MemRef(from), Type::MemRef(to)) =
        (draft.old_name, map.as_permutation(), &from, &to)
        && picks.len() == from.rank()
        && from.strides().map(|layout| permuted_layout(&layout, &picks)) != to.strides()
    {
        let position = |dim| picks.iter().position(|&pick| pick == dim);
        map = AffineMap::projection(picks.len(), (0..picks.len()).filter_map(position));
    }
    draft.attrs.set("permutation", Attr::map(map));
    draft.results.push(to);
    p.push_operands(draft, &[source], &from)
}

fn permuted_layout(layout: &Strides, picks: &[usize]) -> Strides {
    Strides { offset: layout.offset, strides: picks.iter().map(|&dim| layout.strides[dim]).collect() }
}

fn permutation(op: OpRef<'_>) -> Result<Vec<usize>> {
    let rank = op.operand(0)?.memref_type()?.rank();
    let picks = op.map_attr("permutation")?.as_permutation().filter(|picks| picks.len() == rank);
    picks.ok_or_else(|| op.invalid(format!("needs a permutation of {rank} dimensions")))
}

fn verify_transpose(op: OpRef<'_>) -> Result<()> {
    let ([source], result) = (op.fixed_operands()?, op.result()?);
    expect_same_contents(op)?;
    let (picks, sizes) = (permutation(op)?, source.buffer_shape()?);
    let shape = picks.iter().map(|&dim| sizes[dim]).collect();
    result.expect_that(|ty| ty.shape() == Some(shape), "its operand's sizes, permuted, in its result")?;
    expect_layout(op, permuted_layout(&strides_of(source)?, &picks))
}

fn lower_transpose(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let view = cx.view(op.operand(0)?)?.select_dims(permutation(op)?);
    cx.define_view(op.result()?, &view)
}

/// `%source(%shape) {attributes} : (type, type) -> type`
pub fn parse_reshape(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = [p.operand()?, p.between("(", ")", Parser::operand)?];
    p.attrs_and_functional_type(draft, &operands)
}

fn verify_reshape(op: OpRef<'_>) -> Result<()> {
    let ([source, shape], result) = (op.fixed_operands()?, op.result()?);
    expect_same_element(source, result)?;
    let list = shape.memref_type()?;
    shape
        .expect_that(|_| list.rank() == 1 && list.element.is_signless_or_index(), "a list of integers as its shape")?;
    if let Type::MemRef(_) = source.ty() {
        row_major_type(source)?;
    }
    if let Type::MemRef(_) = result.ty() {
        let rank = row_major_type(result)?.rank();
        shape.expect_that(|_| list.shape[0] == Some(rank as i64), &format!("a shape of length {rank}"))?;
    }
    Ok(())
}

pub fn lower_reshape(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let ([memref, shape], result) = (op.fixed_operands()?, op.result()?);
    let (source, list) = (view_at_rank(cx, memref, 0)?, cx.view(shape)?);
    let count = if let Type::MemRef(ty) = result.ty() {
        let size = |(size, dim): (&Extent, i64)| {
            let dim = cx.b.i64(dim);
            if let Some(size) = size { cx.b.i64(*size) } else { listed_size(cx, &list, dim) }
        };
        let sizes: Values = ty.shape.iter().zip(0..).map(size).collect();
        let view = View::row_major(&mut cx.b, &ty.element, (source.allocated, source.aligned), &sizes);
        cx.define_view(result, &view)?;
        view.element_count(&mut cx.b)
    } else {
        let (descriptor, count) = cx.row_major_descriptor(list.sizes[0], |cx, dim| listed_size(cx, &list, dim));
        cx.point_descriptor(descriptor, &source);
        let rank = cx.narrow_index(list.sizes[0]);
        cx.define(result, &[rank, descriptor]);
        count
    };
    if let Type::MemRef(_) = memref.ty() {
        let found = source.element_count(&mut cx.b);
        cx.check_same("the number of elements", found, count);
    }
    Ok(())
}

fn listed_size(cx: &mut Cx<'_>, list: &View, dim: Value) -> Value {
    let size = cx.read(list, &[dim])[0];
    cx.widen_index(size)
}
