//! The memref dialect. Most of its ops are arithmetic on views, and leave no code behind.

pub(super) mod access;
pub(super) mod allocation;
pub(super) mod atomics;
pub(super) mod casts;
pub(super) mod copy;
pub(super) mod dma;
pub(super) mod globals;
pub(super) mod metadata;
pub(super) mod reshapes;
pub(super) mod subviews;

use super::OpDef;
use crate::diagnostics::Result;
use crate::ir::{Attr, Layout, MemRefType, OpRef, Strides, Type, ValueRef};
use crate::limits;
use crate::lower::{Cx, View};

pub(super) const TABLES: &[&[OpDef]] = &[
    access::OPS,
    allocation::OPS,
    atomics::OPS,
    casts::OPS,
    copy::OPS,
    dma::OPS,
    globals::OPS,
    metadata::OPS,
    reshapes::OPS,
    subviews::OPS,
];

/// The element type and the memory space of a ranked or unranked memref.
fn contents<'a>(memref: ValueRef<'a>) -> Result<(&'a Type, Option<&'a Attr>)> {
    match memref.ty() {
        Type::MemRef(ty) => Ok((&ty.element, ty.space.as_ref())),
        Type::UnrankedMemRef(ty) => Ok((&ty.element, ty.space.as_ref())),
        _ => Err(memref.mistyped("a memref")),
    }
}

fn expect_same_element(a: ValueRef<'_>, b: ValueRef<'_>) -> Result<()> {
    let (first, second) = (contents(a)?.0, contents(b)?.0);
    a.op.require(first == second, format_args!("needs one element type, found `{first}` and `{second}`"))
}

fn expect_same_space(a: ValueRef<'_>, b: ValueRef<'_>) -> Result<()> {
    let complaint = format_args!("needs one memory space, found `{}` and `{}`", a.ty(), b.ty());
    a.op.require(contents(a)?.1 == contents(b)?.1, complaint)
}

/// Checks that the op's result holds what its first operand holds, in the same memory space.
fn expect_same_contents(op: OpRef<'_>) -> Result<()> {
    expect_same_element(op.operand(0)?, op.result()?)?;
    expect_same_space(op.operand(0)?, op.result()?)
}

fn strides_of(memref: ValueRef<'_>) -> Result<Strides> {
    memref.memref_type()?.strides().ok_or_else(|| memref.mistyped("a memref with a strided layout"))
}

fn row_major_type<'a>(memref: ValueRef<'a>) -> Result<&'a MemRefType> {
    let ty = memref.memref_type()?;
    if ty.layout == Layout::Identity { Ok(ty) } else { Err(memref.mistyped("a memref with no layout")) }
}

/// Checks that the op's result lies as `wanted` says, however its type spells that.
fn expect_layout(op: OpRef<'_>, wanted: Strides) -> Result<()> {
    let result = op.result()?;
    if strides_of(result)? == wanted {
        return Ok(());
    }
    let fitting = Type::from(MemRefType { layout: Layout::Strided(wanted), ..result.memref_type()?.clone() });
    Err(result.mistyped(format_args!("`{fitting}` as its result")))
}

/// The op's `alignment`, if it has one.
fn stated_alignment(op: OpRef<'_>) -> Result<Option<u64>> {
    let read = |attr: &Attr| u64::try_from(attr.as_int()?).ok().filter(|bytes| bytes.is_power_of_two());
    op.has_attr("alignment").then(|| op.typed_attr("alignment", "a power of two", read)).transpose()
}

/// The alignment of the memory that the op provides for `element`s: at least `default`, unless it states one.
fn alignment(cx: &Cx<'_>, op: OpRef<'_>, element: &Type, default: u64) -> Result<u32> {
    match stated_alignment(op)?.unwrap_or(default).max(cx.layouts.align(element)) {
        bytes @ ..=limits::ALIGNMENT => Ok(bytes as u32),
        _ => Err(op.unsupported(format!("an alignment over {} bytes", limits::ALIGNMENT))),
    }
}

/// The view of a ranked memref, or that of an unranked one as if it had `rank`.
pub(super) fn view_at_rank(cx: &mut Cx<'_>, memref: ValueRef<'_>, rank: usize) -> Result<View> {
    match memref.ty() {
        Type::UnrankedMemRef(ty) => Ok(cx.assume_rank(&ty.element, &cx.get(memref), rank)),
        _ => cx.any_view(memref),
    }
}

/// As `view_at_rank`, where the program is at fault if the rank is another.
pub(super) fn view_of_rank(cx: &mut Cx<'_>, memref: ValueRef<'_>, rank: usize) -> Result<View> {
    if let Type::UnrankedMemRef(_) = memref.ty() {
        let (found, wanted) = (cx.index(memref), cx.b.i64(rank as i64));
        cx.check_same("the rank", found, wanted);
    }
    view_at_rank(cx, memref, rank)
}
