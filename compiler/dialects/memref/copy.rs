//! `memref.copy`, as plain loops that the optimiser can see through.

use super::{expect_same_element, view_of_rank};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::expect_shape;
use crate::ir::{OpRef, Type};
use crate::lir::{Build, IntCond, Op, Value, Values};
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[OpDef::custom("memref.copy", parse_copy, verify_copy, lower_copy)];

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

pub fn lower_copy(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let [source, target] = op.fixed_operands()?;
    let Some(shape) = source.ty().shape().or(target.ty().shape()) else {
        return copy_unranked(cx, source.element_type()?, [cx.get(source), cx.get(target)]);
    };
    let (mut from, to) = (view_of_rank(cx, source, shape.len())?, view_of_rank(cx, target, shape.len())?);
    for (dim, (size, other)) in from.sizes.iter_mut().zip(&to.sizes).enumerate() {
        cx.check_same(format_args!("the size of the source's dimension {dim}"), *size, *other);
        if cx.b.is_constant(*other) {
            *size = *other;
        }
    }
    cx.copy(&from, &to)
}

/// Copies row by row. Each row's place comes from its number, digit by digit.
pub fn copy_unranked(cx: &mut Cx<'_>, element: &Type, memrefs: [Values; 2]) -> Result<()> {
    let [rank, other_rank] = memrefs.each_ref().map(|memref| cx.widen_index(memref[0]));
    let (descriptors, zero, one) = (memrefs.each_ref().map(|memref| memref[1]), cx.b.i64(0), cx.b.i64(1));
    cx.check_same("the rank of the source", rank, other_rank);
    let size = |cx: &mut Cx<'_>, dim| cx.load_descriptor_field(descriptors[0], dim);
    let strides = |cx: &mut Cx<'_>, dim| {
        let field = cx.b.add(rank, dim);
        descriptors.map(|descriptor| cx.load_descriptor_field(descriptor, field))
    };
    if cx.settings.check_bounds {
        cx.repeat(rank, |cx, dim| {
            let [found, wanted] = descriptors.map(|descriptor| cx.load_descriptor_field(descriptor, dim));
            cx.check_same("a size of the source", found, wanted);
        });
    }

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
