//! Conversions between number types.

use super::rounding::{parse_mode_and_flags, round, rounding};
use crate::diagnostics::Result;
use crate::dialects::families::{cast_types, parse_cast, parse_conversion};
use crate::dialects::{OpDef, VerifyFn};
use crate::ir::{OpRef, Type};
use crate::lir::Op;
use crate::lower::{Cx, Lower};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::cast("arith.extsi", verify_int_extension, Op::SignExtend).formerly(&["sexti"]),
    OpDef::cast("arith.extui", verify_int_extension, Op::ZeroExtend).formerly(&["zexti"]),
    OpDef::cast("arith.trunci", verify_int_truncation, Op::Narrow),
    OpDef::cast("arith.extf", verify_float_extension, Op::FloatToFloat).formerly(&["fpext"]),
    OpDef::custom("arith.truncf", parse_rounded, verify_truncf, lower_rounded).formerly(&["fptrunc"]),
    OpDef::custom("arith.convertf", parse_rounded, verify_convertf, lower_rounded),
    OpDef::cast("arith.sitofp", verify_int_to_float, Op::SignedToFloat),
    OpDef::cast("arith.uitofp", verify_int_to_float, Op::UnsignedToFloat),
    OpDef::cast("arith.fptosi", verify_float_to_int, Op::FloatToSigned),
    OpDef::cast("arith.fptoui", verify_float_to_int, Op::FloatToUnsigned),
    OpDef::custom("arith.index_cast", parse_cast, verify_index_cast, lower_resize::<true>),
    OpDef::custom("arith.index_castui", parse_cast, verify_index_cast, lower_resize::<false>),
    OpDef::custom("arith.bitcast", parse_cast, verify_bitcast, lower_bitcast),
];

impl OpDef {
    pub(in crate::dialects) const fn cast(name: &'static str, verify: VerifyFn, op: Op) -> Self {
        Self::new(name, parse_cast, verify, Lower::Apply(op))
    }
}

/// Checks that the numbers on both sides pass `test`, which `wanted` puts into words.
fn verify_cast(op: OpRef<'_>, wanted: &str, test: fn(&Type, &Type) -> bool) -> Result<()> {
    let (from, to) = cast_types(op)?;
    op.require(test(from, to), format_args!("takes {wanted}, not `{from}` to `{to}`"))
}

pub fn verify_int_extension(op: OpRef<'_>) -> Result<()> {
    verify_cast(op, "an integer to a wider one", |a, b| a.is_signless() && b.is_signless() && a.bits() < b.bits())
}

pub fn verify_int_truncation(op: OpRef<'_>) -> Result<()> {
    verify_cast(op, "an integer to a narrower one", |a, b| a.is_signless() && b.is_signless() && a.bits() > b.bits())
}

pub fn verify_float_extension(op: OpRef<'_>) -> Result<()> {
    verify_cast(op, "a float to a wider one", |a, b| a.is_float() && b.is_float() && a.bits() < b.bits())
}

pub fn verify_float_truncation(op: OpRef<'_>) -> Result<()> {
    verify_cast(op, "a float to a narrower one", |a, b| a.is_float() && b.is_float() && a.bits() > b.bits())
}

pub fn verify_int_to_float(op: OpRef<'_>) -> Result<()> {
    verify_cast(op, "a signless integer to a float", |a, b| a.is_signless() && b.is_float())
}

pub fn verify_float_to_int(op: OpRef<'_>) -> Result<()> {
    verify_cast(op, "a float to a signless integer", |a, b| a.is_float() && b.is_signless())
}

fn verify_index_cast(op: OpRef<'_>) -> Result<()> {
    if op.result()?.ty().is_memref() {
        return Err(op.unsupported(format!("`{}` of a memref", op.name())));
    }
    verify_cast(op, "an index to a signless integer or back", |a, b| {
        *a == Type::Index && b.is_signless() || a.is_signless() && *b == Type::Index
    })
}

/// Extends or truncates an integer, whichever its new width takes.
pub fn lower_resize<const SIGNED: bool>(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let to = cx.layouts.row(op.result()?.ty());
    let is_subscript = SIGNED && to == crate::lir::Type::I64;
    cx.lanewise(op, |cx, args| {
        Ok([if is_subscript { cx.widen_index(args[0]) } else { cx.b.resize(args[0], to.scalar, SIGNED) }])
    })
}

fn verify_bitcast(op: OpRef<'_>) -> Result<()> {
    let same_width =
        |a: &Type, b: &Type| [a, b].iter().all(|ty| ty.is_signless() || ty.is_float()) && a.bits() == b.bits();
    let [operand] = op.fixed_operands()?;
    match (operand.ty(), op.result()?.ty()) {
        (Type::MemRef(from), Type::MemRef(to)) => {
            let same_cells = from.shape == to.shape
                && from.strides().map_or(from.layout == to.layout, |strides| Some(strides) == to.strides());
            op.require(same_cells && same_width(&from.element, &to.element), "needs memrefs of one shape and width")
        }
        _ => verify_cast(op, "a signless integer or a float to one of the same width", same_width),
    }
}

fn lower_bitcast(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let ty = op.result()?.ty();
    if ty.is_memref() {
        return cx.define_results(op, &cx.get(op.operand(0)?));
    }
    let to = cx.layouts.scalar(ty.scalar());
    cx.lanewise(op, |cx, args| Ok([cx.b.convert(Op::Bitcast, args[0], to)]))
}

/// `%a mode flags {attributes} : type to type`
fn parse_rounded(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operand = p.operand()?;
    parse_mode_and_flags(p, draft)?;
    parse_conversion(p, draft, operand, "to")
}

fn verify_truncf(op: OpRef<'_>) -> Result<()> {
    rounding(op)?;
    verify_float_truncation(op)
}

fn verify_convertf(op: OpRef<'_>) -> Result<()> {
    rounding(op)?;
    verify_cast(op, "a float to another of its width", |a, b| {
        a.is_float() && b.is_float() && a != b && a.bits() == b.bits()
    })
}

fn lower_rounded(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (rounding, to) = (rounding(op)?, cx.layouts.scalar(op.result()?.ty().scalar()));
    cx.lanewise(op, |cx, args| Ok([round(&mut cx.b, args[0], to, rounding)]))
}
