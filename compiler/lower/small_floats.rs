//! Floats of 8 bits or fewer become integers, so later stages do not know of them.
//!
//! Each operation widens its operands and rounds its result. Neither branches, so loops still become vectors.

use super::Cx;
use crate::float::{FloatFormat, Rounding, SmallFloat, Specials};
use crate::ir;
use crate::lir::{
    Build, Builder, Expr, FloatCond, Function, IntCond, Kind, Op, Rewrite, Rewriter, Scalar, Stmt, Type, Value, Values,
};

/// What `ty` is in signatures, and after lowering.
pub(super) fn as_stored(ty: Type) -> Type {
    if ty.scalar.small_float().is_some() { ty.as_int() } else { ty }
}

pub(super) fn expand(function: Function) -> Function {
    if function.values.types().all(|ty| as_stored(ty) == ty) {
        return function;
    }
    Expander(Rewriter { retype: as_stored, ..Rewriter::new(&function.values) }).run(&function)
}

impl Cx<'_> {
    /// Makes floats again of the integers that a call has passed.
    pub(super) fn restore_small_floats(&mut self, ty: &ir::Type, parts: &mut [Value]) {
        if !ty.is_memref() && ty.contains(&mut |inner| inner.is_small_float()) {
            for (part, ty) in parts.iter_mut().zip(self.layouts.parts(ty)) {
                *part = self.b.convert(Op::Bitcast, *part, ty.scalar);
            }
        }
    }

    /// A formula may need an infinity or a zero, and should round only once, so it sees small floats as `f32`s.
    pub(super) fn formula(
        &mut self,
        formula: fn(&mut Builder, &[Value]) -> Value,
        to: Scalar,
        args: &[Value],
    ) -> Value {
        let widened = |&arg: &Value| match self.b.ty(arg).scalar.small_float() {
            Some(_) => self.b.convert(Op::FloatToFloat, arg, Scalar::F32),
            None => arg,
        };
        let args: Values = args.iter().map(widened).collect();
        let result = formula(&mut self.b, &args);
        if to.small_float().is_some() { self.b.convert(Op::FloatToFloat, result, to) } else { result }
    }
}

struct Expander<'f>(Rewriter<'f>);

impl Build for Expander<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.0.b
    }
}

impl<'f> Rewrite<'f> for Expander<'f> {
    fn rewriter(&mut self) -> &mut Rewriter<'f> {
        &mut self.0
    }

    fn stmt(&mut self, stmt: &'f Stmt) -> Values {
        let old = self.0.old;
        if stmt.kind == Kind::Let
            && let Some(Expr::Apply(op, args, relax)) = old.expr(stmt.results[0])
            && !matches!(op, Op::Select | Op::Bitcast)
        {
            let (from, to, args) = (old.ty(args[0]).scalar, old.ty(stmt.results[0]), self.0.get_all(args));
            self.0.b.relax = *relax;
            return Values::from_slice(&[operation(&mut self.0.b, *op, from, to, &args)]);
        }
        self.copy(stmt)
    }
}

/// `from` is the old type of the first operand, and `to` that of the result.
fn operation(b: &mut Builder, op: Op, from: Scalar, to: Type, args: &[Value]) -> Value {
    if let Some(result) = from.small_float().and_then(|format| on_sign_bit(b, op, format, args)) {
        return result;
    }
    let widened = |&arg: &Value| from.small_float().map_or(arg, |format| widen(b, arg, format));
    let args: Values = args.iter().map(widened).collect();
    let Some(format) = to.scalar.small_float() else { return b.apply_as(op, to, &args) };
    // `f32` has over twice the precision, so rounding twice does no harm to one operation.
    let result = match op {
        Op::FloatToFloat => args[0],
        Op::Fma => {
            let [x, y, addend] = [0, 1, 2].map(|at| b.convert(Op::FloatToFloat, args[at], Scalar::F64));
            let product = b.mul(x, y);
            b.add(product, addend)
        }
        // No other format reaches the integers that an `f32` rounds. With its third bit clear, none rounds up to a tie.
        Op::SignedToFloat | Op::UnsignedToFloat if format == SmallFloat::SCALE => {
            let shifted = b.with(Op::ShrU, args[0], 2);
            let kept = b.not(shifted);
            let integer = b.and(args[0], kept);
            b.convert(op, integer, Scalar::F32)
        }
        _ => b.apply_as(op, to.with_scalar(Scalar::F32), &args),
    };
    narrow(b, result, format, Rounding::NearestEven)
}

/// The operations that change only the sign, in the formats where each code has both.
fn on_sign_bit(b: &mut Builder, op: Op, format: SmallFloat, args: &[Value]) -> Option<Value> {
    let has_sign_bit = !matches!(format.specials(), Specials::NanForMinusZero | Specials::Scale);
    if has_sign_bit { b.on_sign_bit(op, args) } else { None }
}

/// To `f32`, exactly.
fn widen(b: &mut Builder, small: Value, format: SmallFloat) -> Value {
    let single = |value: f64| FloatFormat::F32.encode(value) as i64;
    let smallest = |code| FloatFormat::Small(format).decode(code);
    let (bits, sign_bit) = (b.resize(small, Scalar::I32, false), 1 << format.code_bits());
    let code = b.with(Op::And, bits, sign_bit - 1);
    let moved = b.with(Op::Shl, code, (23 - format.fraction_bits()).into());
    let normal = b.with(Op::Add, moved, (127 - format.bias()) << 23);
    let finite = if format == SmallFloat::SCALE {
        b.with(Op::MaxS, normal, single(smallest(0)))
    } else {
        let steps = b.convert(Op::SignedToFloat, code, Scalar::F32);
        let step = b.float(b.ty(steps), smallest(1));
        let subnormal = exactly(b, Op::FMul, steps, step);
        let (is_subnormal, subnormal) =
            (b.with(Op::Cmp(IntCond::Lt), code, format.smallest_normal_code()), b.bits_of(subnormal));
        b.select(is_subnormal, subnormal, normal)
    };
    let (is_special, nan) = (b.with(Op::Cmp(IntCond::Gt), code, format.largest_code()), b.like(bits, single(f64::NAN)));
    let size = match format.specials() {
        Specials::Ieee => {
            let special = b.with(Op::Or, moved, single(f64::INFINITY));
            b.select(is_special, special, finite)
        }
        Specials::Nan | Specials::Scale => b.select(is_special, nan, finite),
        Specials::NanForMinusZero | Specials::Nothing => finite,
    };
    let sign = b.with(Op::And, bits, sign_bit);
    let sign = b.with(Op::Shl, sign, (31 - format.code_bits()).into());
    let mut wide = if format == SmallFloat::SCALE { size } else { b.or(size, sign) };
    if format.specials() == Specials::NanForMinusZero {
        let is_nan = b.with(Op::Cmp(IntCond::Eq), bits, sign_bit);
        wide = b.select(is_nan, nan, wide);
    }
    b.convert(Op::Bitcast, wide, Scalar::F32)
}

/// The bits that any float has in `format`.
pub(crate) fn narrow(b: &mut Builder, float: Value, format: SmallFloat, rounding: Rounding) -> Value {
    // The exponents of a scale leave `size_code` no room in an `f32`.
    let is_double = b.ty(float).scalar == Scalar::F64 || format == SmallFloat::SCALE;
    let source = if is_double { FloatFormat::F64 } else { FloatFormat::F32 };
    let float = b.convert(Op::FloatToFloat, float, Scalar::Float(source));
    let bits = b.bits_of(float);
    let (size, infinity) = (b.with(Op::And, bits, !(-1 << (source.bits() - 1))), source.encode(f64::INFINITY) as i64);
    let is_negative = b.with(Op::Cmp(IntCond::Lt), bits, 0);
    let goes_inward = match rounding {
        Rounding::Down => b.not(is_negative),
        Rounding::Up => is_negative,
        _ => b.constant(b.ty(is_negative), (rounding == Rounding::TowardZero).into()),
    };
    let code = size_code(b, size, source, format, rounding, goes_inward);

    let is_finite = b.with(Op::Cmp(IntCond::Lt), size, infinity);
    let stays_finite = b.and(goes_inward, is_finite);
    let [largest, overflow, nan] =
        [format.largest_code(), format.overflow_code(), format.nan_code()].map(|code| b.like(bits, code));
    let limit = b.select(stays_finite, largest, overflow);
    let (is_nan, code) = (b.with(Op::Cmp(IntCond::Gt), size, infinity), b.apply(Op::MinS, &[code, limit]));
    let code = b.select(is_nan, nan, code);

    let sign = b.with(Op::ShrU, bits, (source.bits() - 1 - format.code_bits()).into());
    let sign = b.with(Op::And, sign, 1 << format.code_bits());
    let (signed, zero) = (b.or(code, sign), b.like(float, 0));
    let small = match format.specials() {
        Specials::Scale => {
            let (is_below_zero, code) = (b.fcmp(FloatCond::Lt, float, zero), b.with(Op::MaxS, code, 0));
            b.select(is_below_zero, nan, code)
        }
        Specials::NanForMinusZero => {
            let is_zero = b.with(Op::Cmp(IntCond::Eq), code, 0);
            b.select(is_zero, code, signed)
        }
        _ => signed,
    };
    b.resize(small, Scalar::int(format.bits()), false)
}

/// The code for the bits of a positive float. It may lie outside the format's codes.
fn size_code(
    b: &mut Builder,
    size: Value,
    source: FloatFormat,
    format: SmallFloat,
    rounding: Rounding,
    goes_inward: Value,
) -> Value {
    let bits_of = |value: f64| source.encode(value) as i64;
    let as_float = |b: &mut Builder, bits| b.convert(Op::Bitcast, bits, Scalar::Float(source));
    let (fraction_bits, kept) = (i64::from(source.fraction_bits()), i64::from(format.fraction_bits()));
    let size = b.with(Op::MinS, size, bits_of(format.ceiling()));
    let power = b.with(Op::And, size, bits_of(f64::INFINITY));
    let power = b.with(Op::MaxS, power, bits_of(1.0) + (format.least_exponent() << fraction_bits));

    // The last bit of `anchor` is worth one step of the format, so a sum does the rounding.
    let anchor = b.with(Op::Add, power, (fraction_bits - kept) << fraction_bits);
    let [exact, anchor_float] = [size, anchor].map(|bits| as_float(b, bits));
    let sum = exactly(b, Op::FAdd, exact, anchor_float);
    let sum_bits = b.bits_of(sum);
    let steps = b.sub(sum_bits, anchor);
    let exponent = b.with(Op::ShrU, power, fraction_bits - kept);
    let first = b.with(Op::Add, exponent, (format.bias() - 1 - (bits_of(1.0) >> fraction_bits)) << kept);
    let nearest = b.add(first, steps);
    if rounding == Rounding::NearestEven {
        return nearest;
    }

    let rounded = exactly(b, Op::FSub, sum, anchor_float);
    let (smaller, larger) = (b.with(Op::Sub, nearest, 1), b.with(Op::Add, nearest, 1));
    if rounding == Rounding::NearestAway {
        let half_step = b.with(Op::Sub, power, (kept + 1) << fraction_bits);
        let (lost, half_step) = (exactly(b, Op::FSub, exact, rounded), as_float(b, half_step));
        let is_tie = b.fcmp(FloatCond::Eq, lost, half_step);
        return b.select(is_tie, larger, nearest);
    }
    let (grew, shrank) = (b.fcmp(FloatCond::Lt, exact, rounded), b.fcmp(FloatCond::Lt, rounded, exact));
    let (inward, outward) = (b.select(grew, smaller, nearest), b.select(shrank, larger, nearest));
    b.select(goes_inward, inward, outward)
}

/// Whatever the op's flags allow.
fn exactly(b: &mut Builder, op: Op, x: Value, y: Value) -> Value {
    let relax = std::mem::take(&mut b.relax);
    let result = b.apply(op, &[x, y]);
    b.relax = relax;
    result
}
