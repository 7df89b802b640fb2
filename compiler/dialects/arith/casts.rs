//! Conversions between number types.

use crate::diagnostics::Result;
use crate::dialects::families::{cast_types, parse_cast, parse_conversion, parse_flags};
use crate::dialects::{OpDef, VerifyFn};
use crate::ir::{Attr, OpRef, Type};
use crate::lir::{Builder, FloatCond, IntCond, Op, Scalar, Value};
use crate::lower::{Cx, Lower};
use crate::syntax::{Draft, Parser};

pub(super) const OPS: &[OpDef] = &[
    OpDef::cast("arith.extsi", verify_int_extension, Op::SignExtend).formerly(&["sexti"]),
    OpDef::cast("arith.extui", verify_int_extension, Op::ZeroExtend).formerly(&["zexti"]),
    OpDef::cast("arith.trunci", verify_int_truncation, Op::Narrow),
    OpDef::cast("arith.extf", verify_float_extension, Op::FloatToFloat).formerly(&["fpext"]),
    OpDef::custom("arith.truncf", parse_truncf, verify_truncf, lower_truncf).formerly(&["fptrunc"]),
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

pub const ROUNDING_MODES: &[&str] = &["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"];

/// `%a mode flags {attributes} : type to type`
fn parse_truncf(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    let operand = p.operand()?;
    if let Some(mode) = p.eat_any(ROUNDING_MODES) {
        draft.attrs.set("roundingmode", Attr::string(mode));
    }
    parse_flags(p, draft)?;
    parse_conversion(p, draft, operand, "to")
}

fn rounding_mode(op: OpRef<'_>) -> Result<&'static str> {
    Ok(ROUNDING_MODES[if op.has_attr("roundingmode") { op.case_attr("roundingmode", ROUNDING_MODES)? } else { 0 }])
}

fn verify_truncf(op: OpRef<'_>) -> Result<()> {
    rounding_mode(op)?;
    verify_float_truncation(op)
}

fn lower_truncf(cx: &mut Cx<'_>, op: OpRef<'_>) -> Result<()> {
    let (mode, to) = (rounding_mode(op)?, cx.layouts.scalar(op.result()?.ty().scalar()));
    cx.lanewise(op, |cx, args| Ok([round(&mut cx.b, args[0], to, mode)]))
}

/// Any other mode gives the nearest value or a neighbour of it, whose bits differ by one.
fn round(b: &mut Builder, value: Value, to: Scalar, mode: &str) -> Value {
    let nearest = b.convert(Op::FloatToFloat, value, to);
    if mode == "to_nearest_even" {
        return nearest;
    }
    let (from, bits, size) = (b.ty(value).scalar, b.bits_of(nearest), b.abs(value));
    let size_of = |b: &mut Builder, bits: Value| {
        let narrow = b.convert(Op::Bitcast, bits, to);
        let wide = b.convert(Op::FloatToFloat, narrow, from);
        b.abs(wide)
    };
    let (rounded, smaller, larger) = (size_of(b, bits), b.with(Op::Sub, bits, 1), b.with(Op::Add, bits, 1));
    let (grew, shrank) = (b.fcmp(FloatCond::Lt, size, rounded), b.fcmp(FloatCond::Lt, rounded, size));
    let (inward, outward) = (b.select(grew, smaller, bits), b.select(shrank, larger, bits));
    let negative = b.with(Op::Cmp(IntCond::Lt), bits, 0);
    let chosen = match mode {
        "downward" => b.select(negative, outward, inward),
        "upward" => b.select(negative, inward, outward),
        "toward_zero" => inward,
        _ => {
            let (below, above) = (size_of(b, inward), size_of(b, outward));
            let (down, up) = (b.sub(size, below), b.sub(above, size));
            let is_tie = b.fcmp(FloatCond::Eq, down, up);
            b.select(is_tie, outward, bits)
        }
    };
    b.convert(Op::Bitcast, chosen, to)
}
