//! Integers of odd widths, such as `i4` and `i24`, held zero-extended in their containers.

use crate::lir::{Access, Builder, Op, Scalar, Type, Value};
use crate::target::Target;

pub(super) fn is_odd(scalar: Scalar) -> bool {
    !scalar.is_float() && scalar.container() != scalar
}

/// Clears whatever lies above `scalar`, if that is odd.
pub(super) fn truncated(b: &mut Builder, value: Value, scalar: Scalar) -> Value {
    if !is_odd(scalar) {
        return value;
    }
    let mask = b.constant(b.ty(value), (1 << scalar.bits()) - 1);
    b.and(value, mask)
}

pub(super) fn sign_extended(b: &mut Builder, value: Value, bits: u32) -> Value {
    let spare = i64::from(b.ty(value).scalar.bits() - bits);
    let raised = b.with(Op::Shl, value, spare);
    b.with(Op::ShrS, raised, spare)
}

/// The operations whose result is not that of the container's, cut to `bits`.
pub(super) fn width_dependent(b: &mut Builder, op: Op, bits: u32, args: &[Value]) -> Option<Value> {
    let ty = b.ty(args[0]);
    let spare = i64::from(ty.scalar.bits() - bits);
    Some(match op {
        Op::LeadingZeros => {
            let zeros = b.apply(op, args);
            b.with(Op::Sub, zeros, spare)
        }
        Op::TrailingZeros => {
            let stop = b.constant(ty, 1 << bits);
            let stopped = b.or(args[0], stop);
            b.apply(op, &[stopped])
        }
        Op::MulHighS | Op::MulHighU => {
            let first = b.with(Op::Shl, args[0], spare);
            let second = if op.is_signed() { sign_extended(b, args[1], bits) } else { args[1] };
            let high = b.apply(op, &[first, second]);
            truncated(b, high, Scalar::int(bits))
        }
        _ => return None,
    })
}

/// As in LLVM, an access touches only the bytes that the bits need: three for an `i24`.
/// Gives each part's type, its offset in memory and its position in the value.
fn parts(target: &Target, scalar: Scalar) -> impl Iterator<Item = (Scalar, u64, i64)> {
    let (bytes, big_endian) = (scalar.bits().div_ceil(8), target.is_big_endian());
    [16, 8, 4, 2, 1].into_iter().filter(move |size| bytes & size != 0).map(move |size| {
        let offset = bytes & !(2 * size - 1);
        let below = if big_endian { bytes - offset - size } else { offset };
        (Scalar::int(size * 8), offset.into(), i64::from(below) * 8)
    })
}

fn fills_container(scalar: Scalar) -> bool {
    scalar.bits().div_ceil(8) == scalar.bytes()
}

pub(super) fn load(b: &mut Builder, target: &Target, ty: Type, from: &Access) -> Value {
    let container = ty.scalar.container();
    let load_lane = |b: &mut Builder, lane: u64| {
        parts(target, ty.scalar).fold(b.zero(container.into()), |value, (scalar, offset, position)| {
            let part = b.load(scalar.into(), from.plus(lane * u64::from(container.bytes()) + offset));
            let part = b.resize(part, container, false);
            let part = b.with(Op::Shl, part, position);
            b.or(value, part)
        })
    };
    let value = if fills_container(ty.scalar) {
        b.load(ty.with_scalar(container), from.clone())
    } else {
        let lanes: Vec<_> = (0..ty.lanes.into()).map(|lane| load_lane(b, lane)).collect();
        b.vector(&lanes)
    };
    truncated(b, value, ty.scalar)
}

pub(super) fn store(b: &mut Builder, target: &Target, ty: Type, value: Value, to: &Access) {
    if fills_container(ty.scalar) {
        return b.store(value, to.clone());
    }
    for (lane, value) in (0..).zip(b.scalars(value)) {
        for (scalar, offset, position) in parts(target, ty.scalar) {
            let part = b.with(Op::ShrU, value, position);
            let part = b.resize(part, scalar, false);
            b.store(part, to.plus(lane * u64::from(ty.scalar.bytes()) + offset));
        }
    }
}

/// `sum` plus `Op::MulQuads`. The unsigned bytes are lowered by 128, and what that takes away is added back. All rows
/// of a tile share that correction.
pub(super) fn add_quads_as_signed(b: &mut Builder, sum: Value, unsigned: Value, signed: Value) -> Value {
    let (lowered, ones) = (b.with(Op::Xor, unsigned, 0x8080_8080), b.like(signed, 0x0101_0101));
    let (products, total) =
        (b.apply(Op::MulSignedQuads, &[lowered, signed]), b.apply(Op::MulSignedQuads, &[ones, signed]));
    let correction = b.with(Op::Shl, total, 7);
    let corrected = b.add(sum, correction);
    b.add(corrected, products)
}

/// `Op::MulQuads`, byte by byte.
pub(super) fn multiply_quads(b: &mut Builder, unsigned: Value, signed: Value) -> Value {
    let zero = b.like(unsigned, 0);
    (0..32).step_by(8).fold(zero, |sum, shift| {
        let [first, second] = [unsigned, signed].map(|bytes| b.with(Op::ShrU, bytes, shift));
        let (first, second) = (b.with(Op::And, first, 0xff), sign_extended(b, second, 8));
        let product = b.mul(first, second);
        b.add(sum, product)
    })
}
