//! Intrinsics that move runs of bytes, or the lanes that a mask picks.

use super::intrinsics::{intrinsic, parse_arguments};
use super::{is_pointer, pointer_type, verify_types};
use crate::diagnostics::Result;
use crate::dialects::{OpDef, VerifyFn};
use crate::ir::{OpRef, Type, ValueRef};
use crate::lir::{Access, Build, Builder, Op, Scalar, Value, Values};
use crate::lower::Lower::Custom;
use crate::lower::{Cx, LowerFn};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    intrinsic("llvm.intr.memcpy", verify_copy, Custom(|cx, op| lower_run(cx, op, "memcpy"))),
    intrinsic("llvm.intr.memmove", verify_copy, Custom(|cx, op| lower_run(cx, op, "memmove"))),
    intrinsic("llvm.intr.memset", verify_fill, Custom(|cx, op| lower_run(cx, op, "memset"))),
    intrinsic("llvm.intr.memcpy.inline", verify_copy, Custom(|cx, op| lower_run(cx, op, "memcpy"))),
    intrinsic("llvm.intr.memset.inline", verify_fill, Custom(|cx, op| lower_run(cx, op, "memset"))),
    intrinsic("llvm.intr.masked.load", verify_load::<false>, Custom(lower_load::<false>)),
    intrinsic("llvm.intr.masked.gather", verify_load::<true>, Custom(lower_load::<false>)),
    intrinsic("llvm.intr.masked.expandload", verify_load::<false>, Custom(lower_load::<true>)),
    store("llvm.intr.masked.store", verify_store::<false>, lower_store::<false>),
    store("llvm.intr.masked.scatter", verify_store::<true>, lower_store::<false>),
    store("llvm.intr.masked.compressstore", verify_store::<false>, lower_store::<true>),
];

const fn store(name: &'static str, verify: VerifyFn, lower: LowerFn) -> OpDef {
    OpDef::custom(name, parse_store, verify, lower)
}

/// Whether it is volatile was once a fourth operand.
fn verify_run(op: OpRef<'_>) -> Result<()> {
    pointer_type(op.operand(0)?)?;
    if op.verb() == "inline" {
        op.fixed_operands::<2>()?;
        return op.int_attr("len").and(op.expect_no_results());
    }
    op.operand(2)?.expect_that(Type::is_signless, "an integer as its length")?;
    op.operands_from(3).iter().try_for_each(|flag| flag.expect(&Type::I1))?;
    op.expect_no_results()
}

fn verify_copy(op: OpRef<'_>) -> Result<()> {
    pointer_type(op.operand(1)?)?;
    verify_run(op)
}

fn verify_fill(op: OpRef<'_>) -> Result<()> {
    op.operand(1)?.expect(&Type::I8)?;
    verify_run(op)
}

fn lower_run(cx: &mut Cx<'_>, op: OpRef<'_>, routine: &str) -> Result<()> {
    let mut args: Values =
        cx.get_all(&op.operands()).iter().take(3).map(|&arg| cx.b.resize(arg, Scalar::I64, false)).collect();
    if op.verb() == "inline" {
        args.push(cx.b.i64(op.int_attr("len")?));
    }
    cx.b.call_c(routine, &args, None, None);
    Ok(())
}

/// `%vector, %address, %mask {attributes} : type, mask type into address type`
fn parse_store(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operands = parse_arguments(p)?;
    let (ty, mask) = p.attrs_and_conversion(draft, ",")?;
    p.expect("into")?;
    let address = p.ty()?;
    p.push_typed_operands(draft, &operands, &[ty, address, mask])
}

fn verify_masked([vector, address, mask]: [ValueRef<'_>; 3], each_has_address: bool) -> Result<()> {
    verify_types(vector.op)?;
    let element = &vector.vector_type()?.element;
    address.expect_that(|ty| is_pointer(ty.scalar()), "pointers")?;
    let pointer = address.ty().scalar().clone();
    address.expect(&if each_has_address { vector.ty().with_scalar(pointer) } else { pointer })?;
    mask.expect(&vector.ty().with_scalar(Type::I1))?;
    match element.bits().is_none_or(|bits| bits >= 8 && bits.is_power_of_two()) {
        true => Ok(()),
        false => Err(vector.op.unsupported(format!("masked lanes of `{element}`, which lie bit to bit"))),
    }
}

fn verify_load<const GATHERS: bool>(op: OpRef<'_>) -> Result<()> {
    let (result, others) = (op.result()?, op.operands_from(2));
    op.require(others.len() <= 1, "takes one vector at most for the lanes that are off")?;
    others.iter().try_for_each(|other| other.expect(result.ty()))?;
    verify_masked([result, op.operand(0)?, op.operand(1)?], GATHERS)
}

fn verify_store<const SCATTERS: bool>(op: OpRef<'_>) -> Result<()> {
    op.expect_no_results()?;
    verify_masked(op.fixed_operands()?, SCATTERS)
}

/// Whether each lane is on, and where it lies. With `packed`, lanes that are off take no room.
fn cells(b: &mut Builder, address: Value, mask: Value, element: Scalar, packed: bool) -> Vec<(Value, Access)> {
    let (mut taken, one, lanes) = (b.i64(0), b.i64(1), b.ty(mask).lanes());
    let cell = |lane| {
        let (is_on, bytes) = (b.extract(mask, lane), b.with(Op::Mul, taken, element.bytes().into()));
        let at = if b.ty(address).is_vector() { b.extract(address, lane) } else { b.offset(address, bytes) };
        let room = if packed { b.resize(is_on, Scalar::I64, false) } else { one };
        taken = b.add(taken, room);
        (is_on, Access::raw(at, 0))
    };
    (0..lanes).map(cell).collect()
}

fn lower_load<const PACKED: bool>(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (args, ty, b) = (cx.get_all(&op.operands()), cx.layouts.row(op.result()?.ty()), &mut cx.b);
    let others = args.get(2).copied().unwrap_or_else(|| b.zero(ty));
    if !PACKED && !b.ty(args[0]).is_vector() {
        let vector = b.masked_load_or(others, Access::raw(args[0], 0), args[1]);
        return cx.define_results(op, &[vector]);
    }
    let mut lanes = b.scalars(others);
    for (lane, (is_on, cell)) in lanes.iter_mut().zip(cells(b, args[0], args[1], ty.scalar, PACKED)) {
        let read =
            |b: &mut Builder, is_on| [if is_on { b.load(ty.scalar.into(), cell.clone()) } else { *lane }][..].into();
        *lane = b.branch(is_on, false, read)[0];
    }
    let vector = b.vector(&lanes);
    cx.define_results(op, &[vector])
}

fn lower_store<const PACKED: bool>(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (args, b) = (cx.get_all(&op.operands()), &mut cx.b);
    if !PACKED && !b.ty(args[1]).is_vector() {
        b.masked_store(args[0], Access::raw(args[1], 0), args[2]);
        return Ok(());
    }
    let element = b.ty(args[0]).scalar;
    for (lane, (is_on, cell)) in b.scalars(args[0]).into_iter().zip(cells(b, args[1], args[2], element, PACKED)) {
        b.when(is_on, |b| b.store(lane, cell));
    }
    Ok(())
}
