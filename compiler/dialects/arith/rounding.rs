//! Rounding modes, on conversions and on arithmetic.

use crate::diagnostics::Result;
use crate::dialects::OpDef;
use crate::dialects::families::{parse_flags, parse_uniform_with, verify_floats};
use crate::float::Rounding;
use crate::ir::{Attr, OpRef};
use crate::lir::{Builder, FloatCond, IntCond, Op, Relax, Scalar, Value, Values};
use crate::lower::{Cx, LowerFn, narrow_to_small};
use crate::syntax::{Draft, Parser};

/// In the order of their numbers.
pub const ROUNDING_MODES: &[&str] = &["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"];

impl OpDef {
    /// An op on `N` floats that may have a mode.
    pub(in crate::dialects) const fn rounded<const N: usize>(name: &'static str, lower: LowerFn) -> Self {
        Self::custom(name, parse_rounded::<N>, |op| rounding(op).and(verify_floats::<N>(op)), lower)
    }
}

/// `mode flags`, both optional.
pub(super) fn parse_mode_and_flags(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    if let Some(mode) = p.eat_any(ROUNDING_MODES) {
        draft.attrs.set("roundingmode", Attr::string(mode));
    }
    parse_flags(p, draft)
}

/// `%a, %b mode flags {attributes} : type`
fn parse_rounded<const N: usize>(p: &mut Parser<'_>, draft: &mut Draft) -> Result<()> {
    parse_uniform_with::<N>(p, draft, parse_mode_and_flags)
}

pub(super) fn rounding(op: OpRef<'_>) -> Result<Rounding> {
    use Rounding::*;
    let number = if op.has_attr("roundingmode") { op.case_attr("roundingmode", ROUNDING_MODES)? } else { 0 };
    Ok([NearestEven, Down, Up, TowardZero, NearestAway][number])
}

/// `operation` is one of the four of arithmetic, or `Fma`.
pub fn lower_rounded(cx: &mut Cx<'_>, op: OpRef<'_>, operation: Op) -> Result<()> {
    let (rounding, to) = (rounding(op)?, cx.layouts.scalar(op.result()?.ty().scalar()));
    if rounding == Rounding::NearestEven {
        return cx.lanewise(op, |cx, args| Ok([cx.b.apply(operation, args)]));
    }
    if to == Scalar::F64 {
        return Err(op.unsupported(format!("`{}` of `f64` in a mode other than to_nearest_even", op.name())));
    }
    cx.b.relax = Relax::default();
    cx.lanewise(op, |cx, args| {
        let wide = in_double(&mut cx.b, operation, args, rounding);
        Ok([round(&mut cx.b, wide, to, rounding)])
    })
}

/// An `f64` that rounds as the exact result does. A product is exact, and a quotient is either that or far from
/// any narrower float and any tie.
fn in_double(b: &mut Builder, operation: Op, args: &[Value], rounding: Rounding) -> Value {
    let x: Values = args.iter().map(|&arg| b.convert(Op::FloatToFloat, arg, Scalar::F64)).collect();
    let terms = match operation {
        Op::FAdd => [x[0], x[1]],
        Op::FSub => [x[0], b.neg(x[1])],
        Op::Fma => [b.mul(x[0], x[1]), x[2]],
        _ => return b.apply(operation, &x),
    };
    // Rounded down, terms that cancel give -0.
    let mirrored = |b: &mut Builder, value| if rounding == Rounding::Down { b.neg(value) } else { value };
    let [first, second] = terms.map(|term| mirrored(b, term));
    let sum = b.odd_sum(first, second);
    mirrored(b, sum)
}

/// A float in another format.
pub(super) fn round(b: &mut Builder, value: Value, to: Scalar, rounding: Rounding) -> Value {
    if rounding == Rounding::NearestEven {
        return b.convert(Op::FloatToFloat, value, to);
    }
    let bits = match to.small_float() {
        Some(format) => narrow_to_small(b, value, format, rounding),
        None => {
            let is_double = b.ty(value).scalar == Scalar::F64;
            let value = if is_double { value } else { b.convert(Op::FloatToFloat, value, Scalar::F32) };
            nearest_or_neighbour(b, value, to, rounding)
        }
    };
    b.convert(Op::Bitcast, bits, to)
}

/// The bits of a neighbour differ by one.
fn nearest_or_neighbour(b: &mut Builder, value: Value, to: Scalar, rounding: Rounding) -> Value {
    let nearest = b.convert(Op::FloatToFloat, value, to);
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
    match rounding {
        Rounding::Down => b.select(negative, outward, inward),
        Rounding::Up => b.select(negative, inward, outward),
        Rounding::TowardZero => inward,
        Rounding::NearestEven => bits,
        Rounding::NearestAway => {
            let (below, above) = (size_of(b, inward), size_of(b, outward));
            let (down, up) = (b.sub(size, below), b.sub(above, size));
            let is_tie = b.fcmp(FloatCond::Eq, down, up);
            b.select(is_tie, outward, bits)
        }
    }
}
