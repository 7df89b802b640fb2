//! Conversions between numbers and pointers.

use super::arithmetic::lower_identity;
use super::{is_pointer, verify_types};
use crate::diagnostics::Result;
use crate::dialects::arith::casts::{
    lower_resize, verify_float_extension, verify_float_to_int, verify_float_truncation, verify_int_extension,
    verify_int_to_float, verify_int_truncation,
};
use crate::dialects::families::{self, cast_types};
use crate::dialects::{OpDef, VerifyFn};
use crate::ir::{OpRef, Type};
use crate::lir::Op;
use crate::lower::{Cx, Lower};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    cast("llvm.sext", |op| verify_types(op).and(verify_int_extension(op)), Op::SignExtend),
    cast("llvm.zext", |op| verify_types(op).and(verify_int_extension(op)), Op::ZeroExtend),
    cast("llvm.trunc", |op| verify_types(op).and(verify_int_truncation(op)), Op::Narrow),
    cast("llvm.fpext", |op| verify_types(op).and(verify_float_extension(op)), Op::FloatToFloat),
    cast("llvm.fptrunc", |op| verify_types(op).and(verify_float_truncation(op)), Op::FloatToFloat),
    cast("llvm.sitofp", |op| verify_types(op).and(verify_int_to_float(op)), Op::SignedToFloat),
    cast("llvm.uitofp", |op| verify_types(op).and(verify_int_to_float(op)), Op::UnsignedToFloat),
    cast("llvm.fptosi", |op| verify_types(op).and(verify_float_to_int(op)), Op::FloatToSigned),
    cast("llvm.fptoui", |op| verify_types(op).and(verify_float_to_int(op)), Op::FloatToUnsigned),
    OpDef::custom("llvm.ptrtoint", parse_cast, |op| verify_sides(op, is_pointer, Type::is_int), lower_resize::<false>),
    OpDef::custom(
        "llvm.ptrtoaddr",
        parse_cast,
        |op| verify_sides(op, is_pointer, |ty| *ty == Type::I64),
        lower_identity,
    ),
    OpDef::custom("llvm.inttoptr", parse_cast, |op| verify_sides(op, Type::is_int, is_pointer), lower_resize::<false>),
    OpDef::custom("llvm.addrspacecast", parse_cast, |op| verify_sides(op, is_pointer, is_pointer), lower_identity),
    OpDef::custom("llvm.bitcast", parse_cast, verify_bitcast, lower_bitcast),
];

const fn cast(name: &'static str, verify: VerifyFn, op: Op) -> OpDef {
    OpDef::new(name, parse_cast, verify, Lower::Apply(op))
}

/// `nneg %a flags {attributes} : type to type`
fn parse_cast(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    p.eat("nneg");
    families::parse_cast(p, draft)
}

fn verify_sides(op: OpRef<'_>, takes: fn(&Type) -> bool, gives: fn(&Type) -> bool) -> Result<()> {
    verify_types(op).and(verify_kinds(op, takes, gives))
}

pub fn verify_kinds(op: OpRef<'_>, takes: fn(&Type) -> bool, gives: fn(&Type) -> bool) -> Result<()> {
    let (from, to) = cast_types(op)?;
    op.require(takes(from) && gives(to), format_args!("cannot turn `{from}` into `{to}`"))
}

fn verify_bitcast(op: OpRef<'_>) -> Result<()> {
    verify_types(op)?;
    verify_same_bits(op)
}

/// Checks that pointers stay in their space, and that numbers keep their total width.
pub fn verify_same_bits(op: OpRef<'_>) -> Result<()> {
    let ([operand], to) = (op.fixed_operands()?, op.result()?.ty());
    let lanes = |ty: &Type| if let Type::Vector(vector) = ty { vector.element_count() } else { 1 };
    let bits = |ty: &Type| ty.scalar().bits().map(|bits| bits as usize * lanes(ty));
    let from = operand.ty();
    let fits = match (from.scalar(), to.scalar()) {
        (Type::Pointer(old), Type::Pointer(new)) => old.space == new.space && lanes(from) == lanes(to),
        _ => bits(from).is_some() && bits(from) == bits(to),
    };
    op.require(fits, format_args!("cannot read the bits of `{from}` as `{to}`"))
}

pub fn lower_bitcast(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let to = cx.layouts.row(op.result()?.ty());
    cx.lanewise(op, |cx, args| Ok([cx.regroup_bits(args[0], to)]))
}
