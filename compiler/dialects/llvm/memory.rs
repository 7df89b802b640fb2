//! Loads, stores and stack memory.

use super::{expect_llvm_type, expect_storable, is_pointer, pointee, pointer_type, verify_types};
use crate::diagnostics::{Fault, Result};
use crate::dialects::OpDef;
use crate::ir::{Attr, OpRef, Type, ValueRef};
use crate::limits;
use crate::lir::{self, Access, AtomicOp, Kind, Op, Scalar, Value, Values};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("llvm.alloca", parse_alloca, verify_alloca, lower_alloca),
    OpDef::custom("llvm.load", parse_load, verify_load, lower_load),
    OpDef::custom("llvm.store", parse_store, verify_store, lower_store),
    OpDef::custom("llvm.fence", parse_fence, verify_fence, lower_fence),
];

/// The alignment that the op states. Zero once meant none.
pub fn alignment(op: OpRef<'_>) -> Result<Option<u32>> {
    match if op.has_attr("alignment") { op.int_attr("alignment")? } else { 0 } {
        0 => Ok(None),
        bytes if bytes < 0 || bytes.count_ones() != 1 => Err(op.invalid("needs a power of two as its `alignment`")),
        bytes if bytes as u64 > limits::ALIGNMENT => {
            Err(op.unsupported(format!("an alignment of over {} bytes", limits::ALIGNMENT)))
        }
        bytes => Ok(Some(bytes as u32)),
    }
}

/// `%count x element {attributes} : (type) -> type`
fn parse_alloca(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.eat("inalloca");
    let count = p.operand()?;
    p.expect("x")?;
    draft.attrs.set("elem_type", Attr::Type(p.ty()?));
    p.attrs_and_functional_type(draft, &[count])
}

fn allocated<'a>(op: OpRef<'a>) -> Result<&'a Type> {
    pointer_type(op.result()?)?.pointee.as_ref().map_or_else(|| op.type_attr("elem_type"), Ok)
}

fn verify_alloca(op: OpRef<'_>) -> Result<()> {
    let ([count], ty) = (op.fixed_operands()?, allocated(op)?);
    count.expect_that(Type::is_signless, "a signless integer")?;
    expect_llvm_type(op, ty)?;
    alignment(op).map(drop)
}

fn lower_alloca(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let count = cx.b.resize(cx.one(op.operand(0)?), Scalar::I64, false);
    let address = stack_memory(cx, op, allocated(op)?, count)?;
    cx.define_results(op, &[address])
}

/// Room for `count` values of type `ty`, as the result of `op`.
pub fn stack_memory(cx: &mut Cx<'_>, op: OpRef<'_>, ty: &Type, count: Value) -> Result<Value> {
    expect_storable(cx, op, ty)?;
    if cx.layouts.static_bytes(ty, [cx.b.signed(count)]).is_none() {
        return Err(op.unsupported(format!("over {} bytes on the stack", limits::STATIC_BYTES)));
    }
    let bytes = cx.b.with(Op::Mul, count, cx.layouts.size(ty) as i64);
    Ok(cx.stack_memory(op.result()?, bytes, alignment(op)?.unwrap_or(1).max(cx.layouts.align(ty) as u32)))
}

/// In the order of their numbers, of which one is not in use.
pub const ORDERINGS: &[&str] =
    &["not_atomic", "unordered", "monotonic", "", "acquire", "release", "acq_rel", "seq_cst"];

/// `syncscope("name") ordering`. Every scope is taken for the whole system.
pub(super) fn parse_ordering(p: &mut Parser<'_>, draft: &mut Draft, name: &'static str) -> Result<()> {
    if p.eat("syncscope") {
        p.skip_group()?;
    }
    draft.attrs.set(name, Attr::string(p.case(ORDERINGS)?));
    Ok(())
}

/// The ordering in attribute `name`, which cannot be one of `barred`.
pub(super) fn ordering(op: OpRef<'_>, name: &str, barred: &[&str]) -> Result<&'static str> {
    let ordering = ORDERINGS[if op.has_attr(name) { op.case_attr(name, ORDERINGS)? } else { 0 }];
    op.require(!barred.contains(&ordering), format_args!("cannot have the ordering `{ordering}`"))?;
    Ok(ordering)
}

pub(super) fn parse_volatile(p: &mut Parser<'_>, draft: &mut Draft) {
    if p.eat("volatile") {
        draft.attrs.set("volatile_", Attr::Unit);
    }
}

/// `atomic ordering invariant {attributes} : type`
fn parse_access(p: &mut Parser<'_>, draft: &mut Draft) -> Result<Type> {
    if p.eat("atomic") {
        parse_ordering(p, draft, "ordering")?;
    }
    while p.eat_any(&["invariant", "invariant_group", "noundef"]).is_some() {}
    while p.eat_any(&["dereferenceable", "range"]).is_some() {
        p.skip_group()?;
    }
    p.attrs_and_type(draft)
}

fn implied_by(pointer: &Type, draft: &Draft) -> Result<Type> {
    let complaint = || Fault::invalid(draft.place, format!("`{}` needs the type of its value too", draft.syntax.name));
    pointee(pointer).cloned().ok_or_else(complaint)
}

/// `volatile %address ... : pointer -> type`
fn parse_load(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_volatile(p, draft);
    let (address, pointer) = (p.operand()?, parse_access(p, draft)?);
    let ty = if p.eat("->") { p.ty()? } else { implied_by(&pointer, draft)? };
    draft.results.push(ty);
    p.push_operands(draft, &[address], &pointer)
}

/// `volatile %value, %address ... : type, pointer`
fn parse_store(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_volatile(p, draft);
    let (operands, first) = (p.fixed_operands::<2>()?, parse_access(p, draft)?);
    let types = if p.eat(",") { [first, p.ty()?] } else { [implied_by(&first, draft)?, first] };
    p.push_typed_operands(draft, &operands, &types)
}

/// Checks that one instruction can read or write `value`.
pub(super) fn verify_atomic(op: OpRef<'_>, value: ValueRef<'_>) -> Result<()> {
    match if is_pointer(value.ty()) { Some(64) } else { value.ty().bits() } {
        Some(8 | 16 | 32 | 64) => Ok(()),
        Some(128) => Err(op.unsupported("an atomic access of 128 bits")),
        _ => Err(value.mistyped("a pointer, or a number whose bytes are a power of two")),
    }
}

fn verify_access(op: OpRef<'_>, address: ValueRef<'_>, value: ValueRef<'_>, barred: &[&str]) -> Result<()> {
    verify_types(op)?;
    pointer_type(address)?.pointee.iter().try_for_each(|ty| value.expect(ty))?;
    if ordering(op, "ordering", barred)? == "not_atomic" {
        return Ok(());
    }
    op.require(op.has_attr("alignment"), "needs an `alignment` to be atomic")?;
    verify_atomic(op, value)
}

fn verify_load(op: OpRef<'_>) -> Result<()> {
    let [address] = op.fixed_operands()?;
    verify_access(op, address, op.result()?, &["release", "acq_rel"])
}

fn verify_store(op: OpRef<'_>) -> Result<()> {
    let [value, address] = op.fixed_operands()?;
    op.expect_no_results()?;
    verify_access(op, address, value, &["acquire", "acq_rel"])
}

fn lower_load(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (ty, address) = (op.result()?.ty(), cx.one(op.operand(0)?));
    fence_if_ordered(cx, op)?;
    let parts = load(cx, ty, address, must_happen(op)?);
    fence_if_ordered(cx, op)?;
    cx.define_results(op, &parts)
}

fn lower_store(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (value, address) = (op.operand(0)?, cx.one(op.operand(1)?));
    fence_if_ordered(cx, op)?;
    store(cx, value, address, must_happen(op)?);
    fence_if_ordered(cx, op)
}

fn must_happen(op: OpRef<'_>) -> Result<bool> {
    Ok(op.has_attr("volatile_") || ordering(op, "ordering", &[])? != "not_atomic")
}

fn fence_if_ordered(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    if !matches!(ordering(op, "ordering", &[])?, "not_atomic" | "unordered" | "monotonic") {
        fence(cx);
    }
    Ok(())
}

/// A volatile load happens where it stands and in full, even if nothing uses its value.
pub fn load(cx: &mut Cx<'_>, ty: &Type, address: Value, is_volatile: bool) -> Values {
    if !is_volatile {
        return cx.load(ty, &Access::raw(address, 0));
    }
    let address = expose(cx, address);
    let parts = cx.load(ty, &Access::raw(address, 0));
    // A copy that a call could read is a use of every byte.
    let copy = cx.b.slot(cx.layouts.size(ty) as u32, 8);
    cx.store(ty, &parts, &Access::raw(copy, 0));
    expose(cx, copy);
    parts
}

pub fn store(cx: &mut Cx<'_>, value: ValueRef<'_>, address: Value, is_volatile: bool) {
    let address = if is_volatile { expose(cx, address) } else { address };
    cx.store(value.ty(), &cx.get(value), &Access::raw(address, 0));
    if is_volatile {
        expose(cx, address);
    }
}

/// Hands `address` to a call that only gives it back. No pass knows that, so none moves an access
/// across the call, or knows what the result points to.
fn expose(cx: &mut Cx<'_>, address: Value) -> Value {
    let zero = cx.b.i64(0);
    cx.b.call_c("memset", &[address, zero, zero], None, Some(lir::Type::POINTER))[0]
}

/// An atomic update acquires and then releases, so nothing passes two of them in a row.
fn fence(cx: &mut Cx<'_>) {
    let (cell, zero) = (cx.b.slot(8, 8), cx.b.i64(0));
    for _ in 0..2 {
        cx.b.push(Kind::Atomic(AtomicOp::Swap, Access::raw(cell, 0)), &[zero], [lir::Type::I64], Vec::new());
    }
    expose(cx, cell);
}

fn parse_fence(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_ordering(p, draft, "ordering")?;
    p.attr_dict(draft)
}

fn verify_fence(op: OpRef<'_>) -> Result<()> {
    op.fixed_operands::<0>()?;
    op.expect_no_results()?;
    ordering(op, "ordering", &ORDERINGS[..4]).map(drop)
}

fn lower_fence(cx: &mut Cx<'_>, _: OpRef<'_>) -> Result<()> {
    fence(cx);
    Ok(())
}
