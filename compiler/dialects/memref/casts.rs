//! The ops that give the same cells under another type, or with a promise about them.

use super::{expect_same_contents, expect_same_element, stated_alignment, view_of_rank};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::{extents_agree, parse_cast, shapes_agree};
use crate::ir::{Attr, Extent, MemRefType, OpRef, Type, types_of};
use crate::lir::{IntCond, Op, Value};
use crate::lower::{Cx, View};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("memref.cast", parse_cast, verify_cast, lower_cast).formerly(&["memref_cast"]),
    OpDef::custom("memref.memory_space_cast", parse_cast, verify_space_cast, pass_on),
    OpDef::custom("memref.assume_alignment", parse_assume_alignment, verify_assume_alignment, pass_on),
    OpDef::custom("memref.distinct_objects", parse_distinct_objects, verify_distinct_objects, pass_on),
];

fn verify_cast(op: OpRef<'_>) -> Result<()> {
    let ([source], result) = (op.fixed_operands()?, op.result()?);
    expect_same_contents(op)?;
    let agree = match (source.ty(), result.ty()) {
        (Type::MemRef(from), Type::MemRef(to)) => shapes_agree(&from.shape, &to.shape) && layouts_agree(from, to),
        (from, to) => from != to,
    };
    op.require(agree, format_args!("cannot turn `{}` into `{}`", source.ty(), result.ty()))
}

fn layouts_agree(from: &MemRefType, to: &MemRefType) -> bool {
    let (Some(a), Some(b)) = (from.strides(), to.strides()) else { return from.layout == to.layout };
    extents_agree(a.offset, b.offset) && shapes_agree(&a.strides, &b.strides)
}

pub fn lower_cast(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (source, result) = (op.operand(0)?, op.result()?);
    let Type::MemRef(ty) = result.ty() else {
        return match source.ty() {
            Type::MemRef(_) => cx.view(source).and_then(|view| cx.define_memref(result, &view)),
            _ => cx.define_results(op, &cx.get(source)),
        };
    };
    if ty.strides().is_none() && source.memref_type().is_err() {
        return Err(op.unsupported(format!("a cast of an unranked memref to `{ty}`, whose layout is not strided")));
    }
    let view = view_of_rank(cx, source, ty.rank())?;
    if cx.settings.check_bounds {
        check_fit(cx, &view, ty);
    }
    cx.define_view(result, &view)
}

/// Checks the fields that `ty` states, as far as they decide where a cell lies.
fn check_fit(cx: &mut Cx<'_>, view: &View, ty: &MemRefType) {
    for (dim, (&found, size)) in view.sizes.iter().zip(&ty.shape).enumerate() {
        let wanted = size.map_or(found, |size| cx.b.i64(size));
        cx.check_same(format_args!("the size of dimension {dim}"), found, wanted);
    }
    let Some(layout) = ty.strides() else { return };
    let count = view.element_count(&mut cx.b);
    let has_cells = cx.b.with(Op::Cmp(IntCond::Ne), count, 0);
    let check = |cx: &mut Cx<'_>, what: &str, found: Value, stated: Extent, matters: Value| {
        let stated = stated.map_or(found, |number| cx.b.i64(number));
        let wanted = cx.b.select(matters, stated, found);
        cx.check_same(what, found, wanted);
    };
    check(cx, "the offset", view.offset, layout.offset, has_cells);
    for (dim, &stride) in layout.strides.iter().enumerate() {
        let has_steps = cx.b.with(Op::Cmp(IntCond::Ne), view.sizes[dim], 1);
        let matters = cx.b.and(has_cells, has_steps);
        check(cx, &format!("the stride of dimension {dim}"), view.strides[dim], stride, matters);
    }
}

fn verify_space_cast(op: OpRef<'_>) -> Result<()> {
    let ([source], result) = (op.fixed_operands()?, op.result()?);
    expect_same_element(source, result)?;
    let [from, to] = [source, result].map(|value| value.memref_type().ok().map(|ty| (&ty.shape, &ty.layout)));
    op.require(from == to, format_args!("changes more than the memory space of `{}`", source.ty()))
}

/// Each result is its operand. All memory spaces are one, and the optimiser proves for itself what it needs.
fn pass_on(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    op.operands().into_iter().zip(op.results()).try_for_each(|(operand, result)| match operand.ty() {
        Type::MemRef(_) => cx.any_view(operand).and_then(|view| cx.define_view(result, &view)),
        _ => cx.define_results(op, &cx.get(operand)),
    })
}

/// `%memref, 16 {attributes} : type`
fn parse_assume_alignment(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let memref = p.operand()?;
    p.expect(",")?;
    draft.attrs.set("alignment", Attr::i64(p.integer()?));
    let ty = p.attrs_and_type(draft)?;
    draft.results.push(ty.clone());
    p.push_operands(draft, &[memref], &ty)
}

/// Before MLIR 21 it had no result.
fn verify_assume_alignment(op: OpRef<'_>) -> Result<()> {
    let [memref] = op.fixed_operands()?;
    memref.memref_type()?;
    op.require(stated_alignment(op)?.is_some(), "needs an `alignment`")?;
    if op.results().is_empty() { Ok(()) } else { op.expect_result(memref.ty()) }
}

/// `%a, %b {attributes} : type, type`
fn parse_distinct_objects(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let memrefs = p.operands()?;
    p.attr_dict(draft)?;
    p.expect(":")?;
    draft.results = p.types()?;
    p.push_typed_operands(draft, &memrefs, &draft.results.clone())
}

fn verify_distinct_objects(op: OpRef<'_>) -> Result<()> {
    op.operand(0)?;
    op.operands().iter().try_for_each(|memref| memref.memref_type().map(drop))?;
    op.expect_types("result", &op.results(), types_of(&op.operands()))
}
