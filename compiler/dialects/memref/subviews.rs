//! The ops that pick cells out of a memref's memory.

use super::{expect_same_contents, expect_same_space, row_major_type, strides_of, view_at_rank};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::parse_conversion;
use crate::dialects::slices::{LISTS, Slice, kept_dims, parse_slice, push_slice};
use crate::ir::{Extent, Layout, MemRefType, Mixed, OpRef, Strides, Type, add_extents, multiply_extents};
use crate::lir::IntCond;
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("memref.subview", parse_subview, |op| subview_dims(op).map(drop), lower_subview),
    OpDef::custom("memref.view", parse_view, verify_view, lower_view),
    OpDef::custom("memref.reinterpret_cast", parse_reinterpret, verify_reinterpret, lower_reinterpret)
        .formerly(&["memref_reinterpret_cast"]),
];

/// `%source[offsets] [sizes] [strides] {attributes} : type to type`
pub fn parse_subview(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (source, slice) = (p.operand()?, parse_slice(p, draft)?);
    parse_conversion(p, draft, source, "to")?;
    push_slice(p, draft, &slice)
}

/// The source's dimensions that a subview keeps. Those of size 1 are told apart by their strides.
fn subview_dims(op: OpRef<'_>) -> Result<Vec<usize>> {
    let (slice, source, result) = (Slice::of::<4>(op)?, op.operand(0)?, op.result()?);
    expect_same_contents(op)?;
    slice.verify_inside(op, &source.memref_type()?.shape)?;
    let (whole, found) = (strides_of(source)?, strides_of(result)?);
    let Strides { offset, strides } = sliced_layout(&slice, &whole);
    let (shape, ty) = (slice.shape(), result.memref_type()?);
    let dims =
        |sizes: &[Extent], strides: &[Extent]| -> Vec<_> { sizes.iter().copied().zip(strides.to_vec()).collect() };
    let kept = kept_dims(&dims(&shape, &strides), &dims(&ty.shape, &found.strides), |dim| dim.0 == Some(1));
    kept.filter(|_| found.offset == offset).ok_or_else(|| {
        let full = Type::from(MemRefType { shape, layout: Layout::Strided(Strides { offset, strides }), ..ty.clone() });
        result.mistyped(format_args!("`{full}` as its result, or that less some dimensions of size 1"))
    })
}

/// The layout of a slice, at the rank of the `whole`.
pub(in crate::dialects) fn sliced_layout(slice: &Slice<'_>, whole: &Strides) -> Strides {
    let scaled = |list: &[Mixed<'_>]| -> Vec<_> {
        list.iter().zip(&whole.strides).map(|(entry, &stride)| multiply_extents(entry.extent(), stride)).collect()
    };
    let offset = scaled(&slice.offsets).into_iter().fold(whole.offset, add_extents);
    Strides { offset, strides: scaled(&slice.strides) }
}

fn lower_subview(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let whole = cx.view(op.operand(0)?)?;
    let part = Slice::of::<4>(op)?.lower(cx, &whole);
    cx.define_view(op.result()?, &part.select_dims(subview_dims(op)?))
}

/// `%bytes[%shift][%sizes] {attributes} : type to type`
fn parse_view(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let (source, shift, sizes) = (p.operand()?, p.between("[", "]", Parser::operand)?, p.indices()?);
    parse_conversion(p, draft, source, "to")?;
    p.push_operands(draft, &[&[shift], &sizes[..]].concat(), &Type::Index)
}

fn verify_view(op: OpRef<'_>) -> Result<()> {
    let (source, result) = (op.operand(0)?, op.result()?);
    let (bytes, dynamic) = (row_major_type(source)?, row_major_type(result)?.dynamic_sizes());
    source.expect_that(|_| bytes.rank() == 1 && bytes.element == Type::I8, "a memref of `i8` and of rank 1")?;
    op.operand(1)?.expect(&Type::Index)?;
    op.expect_types("dynamic size", &op.operands_from(2), std::iter::repeat_n(&Type::Index, dynamic))?;
    expect_same_space(source, result)
}

fn lower_view(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (source, shift, ty) = (cx.view(op.operand(0)?)?, cx.index(op.operand(1)?), op.result()?.memref_type()?);
    let sizes = cx.sizes(&ty.shape, &op.operands_from(2));
    if cx.settings.check_bounds {
        let (bytes, room) = (cx.byte_count(&ty.element, &sizes), cx.b.sub(source.sizes[0], shift));
        let [starts, ends] = [(shift, source.sizes[0]), (bytes, room)].map(|(a, b)| cx.b.cmp(IntCond::BelowEq, a, b));
        let inside = cx.b.and(starts, ends);
        let message = "a view of %lld bytes from %lld is outside its memref, of size %lld";
        cx.check(inside, message, &[bytes, shift, source.sizes[0]]);
    }
    let pointers = (source.allocated, cx.b.offset(source.aligned, shift));
    let view = View::row_major(&mut cx.b, &ty.element, pointers, &sizes);
    cx.define_view(op.result()?, &view)
}

/// `%source to offset: [0], sizes: [4, %n], strides: [%n, 1] {attributes} : type to type`
fn parse_reinterpret(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let source = p.operand()?;
    let mut list = |lead: [&str; 2], name| {
        lead.iter().chain(&[":"]).try_for_each(|token| p.expect(token))?;
        p.mixed_list(draft, name, ["[", "]"])
    };
    let slice = [list(["to", "offset"], LISTS[0])?, list([",", "sizes"], LISTS[1])?, list([",", "strides"], LISTS[2])?];
    parse_conversion(p, draft, source, "to")?;
    push_slice(p, draft, &slice)
}

fn verify_reinterpret(op: OpRef<'_>) -> Result<()> {
    let (slice, result) = (Slice::of::<4>(op)?, op.result()?);
    let (layout, shape) = (strides_of(result)?, result.buffer_shape()?);
    expect_same_contents(op)?;
    let lists = [
        ("offset", &slice.offsets, &[layout.offset][..]),
        ("size", &slice.sizes, shape),
        ("stride", &slice.strides, &layout.strides),
    ];
    for (noun, given, stated) in lists {
        op.expect_count(noun, given.len(), stated.len())?;
        let agrees = given.iter().zip(stated).all(|(given, stated)| stated.is_none() || *stated == given.extent());
        op.require(agrees, format_args!("is given another {noun} than `{}` has", result.ty()))?;
    }
    Ok(())
}

fn lower_reinterpret(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (source, slice) = (view_at_rank(cx, op.operand(0)?, 0)?, Slice::of::<4>(op)?);
    let [offsets, sizes, strides] = [slice.offsets, slice.sizes, slice.strides].map(|list| cx.mixed(&list));
    let one_to_one = View::row_major_strides(&mut cx.b, &sizes) == strides;
    let view = View { offset: offsets[0], sizes, strides, layout_map: None, one_to_one, ..source };
    cx.check_capacity(&view);
    cx.define_view(op.result()?, &view)
}
