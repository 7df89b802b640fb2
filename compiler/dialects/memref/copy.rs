//! `memref.copy`. It is plain loops, which the optimiser can see through, unless two runs of memory may overlap.

use super::{expect_same_element, view_of_rank};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::expect_shape;
use crate::ir::{OpRef, Type};
use crate::lir::{Access, Build, IntCond, Op, Scalar, Value, Values};
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[OpDef::custom("memref.copy", parse_copy, verify_copy, lower_copy)];

/// Up to this many bytes move through registers, all loaded before any is stored.
const SHORT_RUN: i64 = 64;

/// `%source, %target {attributes} : type to type`
fn parse_copy(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (memrefs, (from, to)) = (p.fixed_operands::<2>()?, p.attrs_and_conversion(draft, "to")?);
    p.push_typed_operands(draft, &memrefs, &[from, to])
}

fn verify_copy(op: OpRef<'_>) -> Result<()> {
    let [source, target] = op.fixed_operands()?;
    op.expect_no_results()?;
    expect_same_element(source, target)?;
    expect_shape(target, source)
}

/// Where neither side has gaps, it acts as `memmove`. Otherwise the elements go in row-major order.
pub fn lower_copy(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let Some([from, to]) = ranked_sides(cx, op)? else { return move_unranked(cx, op) };
    if are_same_cells(cx, &from, &to) {
        return Ok(());
    }
    if has_layout_map(&from, &to) {
        return cx.copy(&from, &to);
    }
    let [source, target] = [&from, &to].map(|view| first_cell(cx, view));
    let count = from.element_count(&mut cx.b);
    let bytes = cx.b.with(Op::Mul, count, cx.layouts.size(&from.element) as i64);
    if cx.are_apart(source, target, bytes) {
        return cx.copy(&from, &to);
    }
    let mut run = Run::empty(cx);
    for dim in (0..from.rank()).rev() {
        run = run.around(cx, from.sizes[dim], [from.strides[dim], to.strides[dim]]);
    }
    let arm = |cx: &mut Cx<'_>, is_dense| {
        if is_dense {
            move_bytes(cx, source, target, bytes)
        } else {
            cx.copy(&from, &to)?
        }
        Ok(Values::new())
    };
    cx.try_branch(run.is_dense, arm).map(drop)
}

/// As `lower_copy`, for memrefs that are the same cells or have none in common.
pub fn lower_copy_apart(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let [source, target] = op.fixed_operands()?;
    match ranked_sides(cx, op)? {
        Some([from, to]) if are_same_cells(cx, &from, &to) => Ok(()),
        Some([from, to]) => cx.copy(&from, &to),
        None => copy_unranked(cx, source.element_type()?, [cx.get(source), cx.get(target)]),
    }
}

/// The source and the target, if either has a rank.
fn ranked_sides(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<Option<[View; 2]>> {
    let [source, target] = op.fixed_operands()?;
    let Some(shape) = source.ty().shape().or(target.ty().shape()) else { return Ok(None) };
    let (mut from, to) = (view_of_rank(cx, source, shape.len())?, view_of_rank(cx, target, shape.len())?);
    for (dim, (size, other)) in from.sizes.iter_mut().zip(&to.sizes).enumerate() {
        cx.check_same(format_args!("the size of the source's dimension {dim}"), *size, *other);
        if cx.b.is_constant(*other) {
            *size = *other;
        }
    }
    Ok(Some([from, to]))
}

fn are_same_cells(cx: &mut Cx<'_>, one: &View, other: &View) -> bool {
    !has_layout_map(one, other) && first_cell(cx, one) == first_cell(cx, other) && one.strides == other.strides
}

fn has_layout_map(one: &View, other: &View) -> bool {
    one.layout_map.is_some() || other.layout_map.is_some()
}

fn first_cell(cx: &mut Cx<'_>, view: &View) -> Value {
    cx.unchecked_access(&view.select_dims([]), &[]).base
}

/// The innermost dimensions of both sides of a copy.
struct Run {
    count: Value,
    /// Whether on both sides their elements follow each other with no gaps.
    is_dense: Value,
}

impl Run {
    fn empty(cx: &mut Cx<'_>) -> Self {
        Self { count: cx.b.i64(1), is_dense: cx.b.bool(true) }
    }

    /// With the next dimension outwards.
    fn around(self, cx: &mut Cx<'_>, size: Value, strides: [Value; 2]) -> Self {
        let [source_follows, target_follows] = strides.map(|stride| cx.b.cmp(IntCond::Eq, stride, self.count));
        let both_follow = cx.b.and(source_follows, target_follows);
        let is_single = cx.b.with(Op::Cmp(IntCond::Eq), size, 1);
        let stays_dense = cx.b.or(both_follow, is_single);
        Self { count: cx.b.mul(self.count, size), is_dense: cx.b.and(self.is_dense, stays_dense) }
    }
}

pub(super) fn move_bytes(cx: &mut Cx<'_>, source: Value, target: Value, bytes: Value) {
    if let Some(bytes @ 1..=SHORT_RUN) = cx.b.signed(bytes) {
        let run = cx.b.load(Scalar::I8.times(bytes as usize), Access::raw(source, 0));
        cx.b.store(run, Access::raw(target, 0));
    } else {
        cx.b.call_c("memmove", &[target, source, bytes], None, None);
    }
}

fn move_unranked(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let [source, target] = op.fixed_operands()?;
    let (element, memrefs) = (source.element_type()?, [cx.get(source), cx.get(target)]);
    check_shapes(cx, &memrefs);
    let rank = cx.widen_index(memrefs[0][0]);
    let descriptors = memrefs.each_ref().map(|memref| memref[1]);
    let (zero, one, empty) = (cx.b.i64(0), cx.b.i64(1), Run::empty(cx));
    let whole = cx.for_loop([zero, rank, one], &[empty.count, empty.is_dense], |cx, inner_dims, inner| {
        let outer_dims = cx.b.sub(rank, inner_dims);
        let dim = cx.b.sub(outer_dims, one);
        let stride_field = cx.b.add(rank, dim);
        let size = cx.load_descriptor_field(descriptors[0], dim);
        let strides = descriptors.map(|descriptor| cx.load_descriptor_field(descriptor, stride_field));
        let run = Run { count: inner[0], is_dense: inner[1] }.around(cx, size, strides);
        Values::from_slice(&[run.count, run.is_dense])
    });
    let whole = Run { count: whole[0], is_dense: whole[1] };
    let arm = |cx: &mut Cx<'_>, is_dense: bool| {
        if !is_dense {
            return copy_rows(cx, element, memrefs.clone()).map(|()| Values::new());
        }
        let views = memrefs.each_ref().map(|memref| cx.assume_rank(element, memref, 0));
        let [source, target] = views.each_ref().map(|view| first_cell(cx, view));
        let bytes = cx.b.with(Op::Mul, whole.count, cx.layouts.size(element) as i64);
        move_bytes(cx, source, target, bytes);
        Ok(Values::new())
    };
    cx.try_branch(whole.is_dense, arm).map(drop)
}

pub fn copy_unranked(cx: &mut Cx<'_>, element: &Type, memrefs: [Values; 2]) -> Result<()> {
    check_shapes(cx, &memrefs);
    copy_rows(cx, element, memrefs)
}

fn check_shapes(cx: &mut Cx<'_>, memrefs: &[Values; 2]) {
    if cx.settings.check_bounds {
        let [rank, other_rank] = memrefs.each_ref().map(|memref| cx.widen_index(memref[0]));
        cx.check_same("the rank of the source", rank, other_rank);
        cx.repeat(rank, |cx, dim| {
            let [found, wanted] = memrefs.each_ref().map(|memref| cx.load_descriptor_field(memref[1], dim));
            cx.check_same("a size of the source", found, wanted);
        });
    }
}

/// Each row's place comes from its number, digit by digit.
fn copy_rows(cx: &mut Cx<'_>, element: &Type, memrefs: [Values; 2]) -> Result<()> {
    let rank = cx.widen_index(memrefs[0][0]);
    let (descriptors, zero, one) = (memrefs.each_ref().map(|memref| memref[1]), cx.b.i64(0), cx.b.i64(1));
    let size = |cx: &mut Cx<'_>, dim| cx.load_descriptor_field(descriptors[0], dim);
    let strides = |cx: &mut Cx<'_>, dim| {
        let field = cx.b.add(rank, dim);
        descriptors.map(|descriptor| cx.load_descriptor_field(descriptor, field))
    };

    let (last, has_dims) = (cx.b.sub(rank, one), cx.b.cmp(IntCond::Ne, rank, zero));
    let row = cx.branch(has_dims, false, |cx, has_dims| match has_dims {
        true => [size(cx, last)].into_iter().chain(strides(cx, last)).collect(),
        false => Values::from_elem(one, 3),
    });
    let rows = cx.for_loop([zero, last, one], &[one], |cx, dim, product| {
        let size = size(cx, dim);
        Values::from_elem(cx.b.mul(product[0], size), 1)
    });
    let [from, to] = memrefs.map(|memref| cx.assume_rank(element, &memref, 0));
    cx.for_each(&rows, |cx, number| {
        let starts = cx.for_loop([zero, last, one], &[from.offset, to.offset, number[0]], |cx, inner_dims, state| {
            let outer_dims = cx.b.sub(last, inner_dims);
            let dim = cx.b.sub(outer_dims, one);
            let (size, strides) = (size(cx, dim), strides(cx, dim));
            let [index, rest] = [Op::RemU, Op::DivU].map(|op| cx.b.apply(op, &[state[2], size]));
            let steps = strides.map(|stride| cx.b.mul(index, stride));
            Values::from_slice(&[cx.b.add(state[0], steps[0]), cx.b.add(state[1], steps[1]), rest])
        });
        let one_row = |whole: &View, offset: Value, stride: Value| View {
            offset,
            sizes: row[..1].into(),
            strides: Values::from_elem(stride, 1),
            ..whole.clone()
        };
        cx.copy(&one_row(&from, starts[0], row[1]), &one_row(&to, starts[1], row[2]))
    })
}
