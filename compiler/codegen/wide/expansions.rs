//! The operations that have no instruction, in terms of others.

use super::opcodes::{self, ByWidth};
use crate::lir::Level;
use crate::lir::{Builder, FloatCond, IntCond, Op, Scalar, Type, Value, ValueTable, Values};

/// Whether `result`, which is `op` of `args`, needs an expansion.
pub fn is_lacking(values: &ValueTable, level: Level, op: Op, result: Value, args: &[Value]) -> bool {
    let (from, to) = (values.ty(args[0]), values.ty(result));
    let has_avx512 = level.has_avx512();
    let lacks = |family: ByWidth| !family[from.scalar.bytes().ilog2() as usize].exists(has_avx512);
    if !to.is_vector() {
        return match op {
            Op::UnsignedToFloat | Op::FloatToUnsigned => true,
            Op::LeadingZeros | Op::TrailingZeros | Op::MulHighS | Op::MulHighU => from.scalar.bits() < 32,
            Op::MulHalves { .. } => true,
            _ => false,
        };
    }
    match op {
        Op::Select => !from.is_vector(),
        Op::Narrow => to.scalar == Scalar::BOOL,
        Op::Mul => lacks(opcodes::MUL) || from.scalar == Scalar::I64 && halves_product(values, args).is_some(),
        Op::MulHighS | Op::MulHighU => from.scalar != Scalar::I16,
        _ if op.is_shift() => lacks(opcodes::shift(op, values.bits(args[1]).is_some())),
        Op::LeadingZeros | Op::TrailingZeros | Op::CountOnes => true,
        Op::SignedToFloat => !has_avx512 && from.scalar == Scalar::I64,
        Op::FloatToSigned => !has_avx512 && to.scalar == Scalar::I64,
        Op::UnsignedToFloat | Op::FloatToUnsigned => !has_avx512,
        _ => op.is_division(),
    }
}

/// It may hold other operations that are lacking.
pub fn expansion(b: &mut Builder, op: Op, ty: Type, args: &[Value]) -> Value {
    let (x, from) = (args[0], b.ty(args[0]).scalar);
    match op {
        Op::Select => {
            let mask = b.splat(x, ty.lanes());
            b.select(mask, args[1], args[2])
        }
        Op::Narrow => {
            let bit = b.with(Op::And, x, 1);
            b.with(Op::Cmp(IntCond::Ne), bit, 0)
        }
        Op::Mul if from == Scalar::I64 => long_product(b, x, args[1]),
        Op::ShrS if from == Scalar::I64 => {
            // The sign bit is shifted along, and then spread by a subtraction.
            let sign = b.like(x, i64::MIN);
            let [moved, sign] = [x, sign].map(|value| b.apply(Op::ShrU, &[value, args[1]]));
            let flipped = b.apply(Op::Xor, &[moved, sign]);
            b.sub(flipped, sign)
        }
        Op::Mul | Op::Shl | Op::ShrS | Op::ShrU => in_wider_lanes(b, op, args, 0),
        Op::MulHighS | Op::MulHighU if from != Scalar::I64 => in_wider_lanes(b, op, args, from.bits()),
        Op::MulHalves { signed } => {
            let halves = [x, args[1]].map(|factor| b.resize(factor, Scalar::I32, signed));
            let [x, y] = halves.map(|half| b.resize(half, Scalar::I64, signed));
            b.mul(x, y)
        }
        Op::CountOnes => count_ones(b, x),
        Op::TrailingZeros => {
            let (below, zeros) = (b.with(Op::Sub, x, 1), b.not(x));
            let trailing = b.and(below, zeros);
            b.apply(Op::CountOnes, &[trailing])
        }
        Op::LeadingZeros => {
            let smeared = (0..from.bits().ilog2()).fold(x, |value, step| {
                let moved = b.with(Op::ShrU, value, 1 << step);
                b.or(value, moved)
            });
            let leading = b.not(smeared);
            b.apply(Op::CountOnes, &[leading])
        }
        Op::UnsignedToFloat if from == Scalar::I32 => word_by_word_to_float(b, x, ty.scalar),
        Op::UnsignedToFloat if !ty.is_vector() => unsigned_to_float(b, x, ty.scalar),
        Op::FloatToUnsigned => float_to_unsigned(b, x, ty.scalar),
        _ => lane_by_lane(b, op, ty, args),
    }
}

fn lane_by_lane(b: &mut Builder, op: Op, ty: Type, args: &[Value]) -> Value {
    let apply = |lane| {
        let args: Values = args.iter().map(|&arg| b.extract(arg, lane)).collect();
        b.apply_as(op, ty.scalar.into(), &args)
    };
    let lanes: Values = (0..ty.lanes()).map(apply).collect();
    b.vector(&lanes)
}

/// The bits from `first_bit` on of what lanes of twice the width give.
fn in_wider_lanes(b: &mut Builder, op: Op, args: &[Value], first_bit: u32) -> Value {
    let narrow = b.ty(args[0]).scalar;
    let args: Values = args.iter().map(|&arg| b.resize(arg, Scalar::int(2 * narrow.bits()), op.is_signed())).collect();
    let product = if narrow == Scalar::I32 { Op::MulHalves { signed: op.is_signed() } } else { Op::Mul };
    let result = b.apply(if op.is_shift() { op } else { product }, &args);
    let result = b.with(Op::ShrU, result, first_bit.into());
    b.resize(result, narrow, false)
}

/// The operation that multiplies these `i64`s, if both fit in 32 bits.
fn halves_product(values: &ValueTable, factors: &[Value]) -> Option<Op> {
    let ranges = [factors[0], factors[1]].map(|factor| values.range_of(factor));
    let signed = ranges.iter().all(|range| range.fits_signed(32));
    (signed || ranges.iter().all(|range| range.fits_unsigned(32))).then_some(Op::MulHalves { signed })
}

fn long_product(b: &mut Builder, x: Value, y: Value) -> Value {
    if let Some(op) = halves_product(b, &[x, y]) {
        return b.apply(op, &[x, y]);
    }
    let [x_high, y_high] = [x, y].map(|factor| b.with(Op::ShrU, factor, 32));
    let [low, first, second] =
        [[x, y], [x_high, y], [x, y_high]].map(|factors| b.apply(Op::MulHalves { signed: false }, &factors));
    let middle = b.add(first, second);
    let middle = b.with(Op::Shl, middle, 32);
    b.add(low, middle)
}

/// Sums of neighbouring fields of 1, 2, 4 bits and so on.
fn count_ones(b: &mut Builder, value: Value) -> Value {
    (0..b.ty(value).scalar.bits().ilog2()).fold(value, |counts, step| {
        let field = 1 << step;
        let every_other = (u64::MAX / ((1u64 << field) + 1)) as i64;
        let moved = b.with(Op::ShrU, counts, field);
        let [low, high] = [counts, moved].map(|fields| b.with(Op::And, fields, every_other));
        b.add(low, high)
    })
}

/// Both halves convert exactly, so only their sum rounds.
fn word_by_word_to_float(b: &mut Builder, value: Value, to: Scalar) -> Value {
    let words = [b.with(Op::ShrU, value, 16), b.with(Op::And, value, 0xffff)];
    let [high, low] = words.map(|word| b.convert(Op::SignedToFloat, word, to));
    let scaled = b.with(Op::FMul, high, 1 << 16);
    b.add(scaled, low)
}

/// A large `u64` is halved first. Its last bit stays, for the rounding.
fn unsigned_to_float(b: &mut Builder, value: Value, to: Scalar) -> Value {
    let is_large = b.with(Op::Cmp(IntCond::Lt), value, 0);
    let (half, last) = (b.with(Op::ShrU, value, 1), b.with(Op::And, value, 1));
    let half = b.or(half, last);
    let signed = b.select(is_large, half, value);
    let float = b.convert(Op::SignedToFloat, signed, to);
    let doubled = b.add(float, float);
    b.select(is_large, doubled, float)
}

/// A large float is moved into the signed range, and the top bit is set afterwards.
fn float_to_unsigned(b: &mut Builder, float: Value, to: Scalar) -> Value {
    let middle = b.float(b.ty(float), (1u64 << (to.bits() - 1)) as f64);
    let is_small = b.fcmp(FloatCond::Lt, float, middle);
    let lowered = b.sub(float, middle);
    let [small, lowered] = [float, lowered].map(|value| b.convert(Op::FloatToSigned, value, to));
    let large = b.with(Op::Xor, lowered, -1 << (to.bits() - 1));
    b.select(is_small, small, large)
}
