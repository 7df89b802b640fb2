//! Conversions.

use super::{is_integer, verify_types};
use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::arith::casts::lower_resize;
use crate::dialects::families::{cast_types, parse_cast};
use crate::dialects::llvm::casts::{lower_bitcast, verify_kinds, verify_same_bits};
use crate::ir::{OpRef, Type};
use crate::lir::Op;

pub(super) const OPS: &[OpDef] = &[
    OpDef::cast("spirv.ConvertFToS", |op| verify_sides(op, Type::is_float, is_integer), Op::FloatToSigned),
    OpDef::cast("spirv.ConvertFToU", |op| verify_sides(op, Type::is_float, is_integer), Op::FloatToUnsigned),
    OpDef::cast("spirv.ConvertSToF", |op| verify_sides(op, is_integer, Type::is_float), Op::SignedToFloat),
    OpDef::cast("spirv.ConvertUToF", |op| verify_sides(op, is_integer, Type::is_float), Op::UnsignedToFloat),
    OpDef::cast("spirv.FConvert", |op| verify_resize(op, Type::is_float), Op::FloatToFloat),
    OpDef::custom("spirv.SConvert", parse_cast, |op| verify_resize(op, is_integer), lower_resize::<true>),
    OpDef::custom("spirv.UConvert", parse_cast, |op| verify_resize(op, is_integer), lower_resize::<false>),
    OpDef::custom("spirv.Bitcast", parse_cast, verify_bitcast, lower_bitcast),
];

fn verify_sides(op: OpRef<'_>, takes: fn(&Type) -> bool, gives: fn(&Type) -> bool) -> Result<()> {
    verify_types(op).and(verify_kinds(op, takes, gives))
}

fn verify_resize(op: OpRef<'_>, kind: fn(&Type) -> bool) -> Result<()> {
    verify_sides(op, kind, kind)?;
    let (from, to) = cast_types(op)?;
    op.require(from.bits() != to.bits(), "needs another width for its result")
}

fn verify_bitcast(op: OpRef<'_>) -> Result<()> {
    verify_types(op).and(verify_same_bits(op))?;
    op.require(op.operand(0)?.ty() != op.result()?.ty(), "needs another type for its result")
}
