//! Atomic updates. Each is sequentially consistent, whatever ordering it asks for.

use super::intrinsics::expect_pair;
use super::memory::{ordering, parse_ordering, parse_volatile, verify_atomic};
use super::{pointer_type, verify_types};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::arith::combiner::Combiner::{self, Assign, OfNumbers, Plain};
use crate::dialects::memref::atomics::{combine_into, retry};
use crate::ir::{Attr, OpRef, Type};
use crate::lir::{Access, Builder, IntCond, Kind, Op, Value};
use crate::lower::Cx;
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::custom("llvm.atomicrmw", parse_update, verify_update, lower_update),
    OpDef::custom("llvm.cmpxchg", parse_exchange, verify_exchange, lower_exchange),
];

/// In the order of their numbers.
pub const KINDS: &[&str] = &[
    "xchg",
    "add",
    "sub",
    "_and",
    "nand",
    "_or",
    "_xor",
    "max",
    "min",
    "umax",
    "umin",
    "fadd",
    "fsub",
    "fmax",
    "fmin",
    "uinc_wrap",
    "udec_wrap",
    "usub_cond",
    "usub_sat",
    "fmaximum",
    "fminimum",
    "fmaximumnum",
    "fminimumnum",
];

const TOO_WEAK: &[&str] = &["not_atomic", "unordered"];

/// `{attributes} : pointer, type`. A typed pointer was implied.
fn parse_types(p: &mut Parser<'_>, draft: &mut Draft) -> Result<(Type, Type)> {
    let first = p.attrs_and_type(draft)?;
    Ok(if p.eat(",") { (first, p.ty()?) } else { (Type::llvm_pointer(Some(first.clone())), first) })
}

/// `volatile kind %address, %value ordering {attributes} : pointer, type`
fn parse_update(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_volatile(p, draft);
    p.eat("ignore_denormal_mode");
    draft.attrs.set("bin_op", Attr::string(p.case(KINDS)?));
    let operands = p.fixed_operands::<2>()?;
    parse_ordering(p, draft, "ordering")?;
    let (pointer, ty) = parse_types(p, draft)?;
    draft.results.push(ty.clone());
    p.push_typed_operands(draft, &operands, &[pointer, ty])
}

fn verify_update(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let ([address, value], kind) = (op.fixed_operands()?, KINDS[op.case_attr("bin_op", KINDS)?]);
    pointer_type(address)?;
    ordering(op, "ordering", TOO_WEAK)?;
    if kind.starts_with('f') && value.vector_type().is_ok_and(|vector| vector.element.is_float()) {
        return Err(op.unsupported("an atomic update of a vector"));
    }
    let fits = kind == "xchg" || if kind.starts_with('f') { value.ty().is_float() } else { value.ty().is_int() };
    op.require(fits, format_args!("cannot apply `{kind}` to `{}`", value.ty()))?;
    verify_atomic(op, value)?;
    op.expect_result(value.ty())
}

fn combiner(kind: &str) -> Option<Combiner> {
    Some(match kind {
        "xchg" => Assign,
        "add" => Plain(Op::Add),
        "sub" => Plain(Op::Sub),
        "_and" => Plain(Op::And),
        "_or" => Plain(Op::Or),
        "_xor" => Plain(Op::Xor),
        "max" => Plain(Op::MaxS),
        "min" => Plain(Op::MinS),
        "umax" => Plain(Op::MaxU),
        "umin" => Plain(Op::MinU),
        "fadd" => Plain(Op::FAdd),
        "fsub" => Plain(Op::FSub),
        "fmax" | "fmaximumnum" => OfNumbers(Op::FMax),
        "fmin" | "fminimumnum" => OfNumbers(Op::FMin),
        "fmaximum" => Plain(Op::FMax),
        "fminimum" => Plain(Op::FMin),
        _ => return None,
    })
}

/// The new value, for the kinds that have no combiner.
fn updated(b: &mut Builder, kind: &str, old: Value, value: Value) -> Value {
    let (is_below, zero, difference) = (b.cmp(IntCond::Below, old, value), b.like(old, 0), b.sub(old, value));
    match kind {
        "nand" => {
            let both = b.and(old, value);
            b.not(both)
        }
        "uinc_wrap" => {
            let next = b.with(Op::Add, old, 1);
            b.select(is_below, next, zero)
        }
        "udec_wrap" => {
            let previous = b.with(Op::Sub, old, 1);
            b.apply(Op::MinU, &[previous, value])
        }
        "usub_cond" => b.select(is_below, old, difference),
        _ => b.select(is_below, zero, difference),
    }
}

fn lower_update(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let [address, value] = op.fixed_operands()?.map(|operand| cx.one(operand));
    let (kind, cell) = (KINDS[op.case_attr("bin_op", KINDS)?], Access::raw(address, 0));
    let old = match combiner(kind) {
        Some(combiner) => combine_into(cx, op, cell, combiner, value)?,
        None => retry(cx, op, cell, |cx, old| Ok(updated(&mut cx.b, kind, old, value)))?,
    };
    cx.define_results(op, &[old])
}

/// `weak volatile %address, %expected, %new ordering ordering {attributes} : pointer, type`
fn parse_exchange(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.eat("weak");
    parse_volatile(p, draft);
    let operands = p.fixed_operands::<3>()?;
    parse_ordering(p, draft, "success_ordering")?;
    parse_ordering(p, draft, "failure_ordering")?;
    let (pointer, ty) = parse_types(p, draft)?;
    draft.results.push(Type::llvm_struct(vec![ty.clone(), Type::I1]));
    p.push_typed_operands(draft, &operands, &[pointer, ty.clone(), ty])
}

fn verify_exchange(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    let [address, expected, new] = op.fixed_operands()?;
    pointer_type(address)?;
    ordering(op, "success_ordering", TOO_WEAK)?;
    ordering(op, "failure_ordering", &[TOO_WEAK, &["release", "acq_rel"]].concat())?;
    new.expect_that(|ty| !ty.is_float(), "an integer or a pointer")?;
    verify_atomic(op, new)?;
    expected.expect(new.ty())?;
    expect_pair(op, new.ty(), &Type::I1)
}

fn lower_exchange(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let [address, expected, new] = op.fixed_operands()?.map(|operand| cx.one(operand));
    let old = cx.b.push(Kind::CompareSwap(Access::raw(address, 0)), &[expected, new], [cx.b.ty(new)], Vec::new())[0];
    let is_done = cx.b.cmp(IntCond::Eq, old, expected);
    cx.define_results(op, &[old, is_done])
}
