//! Operands worth trying, and what each operation gives by the host's arithmetic and by apfloat's.

use fastrand::Rng;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};

use crate::diagnostics::Place;
use crate::float::FloatFormat;
use crate::lir::{Builder, Op, Scalar};

/// Mostly values at an edge: of the type, of a narrower one, or between two floats.
pub(super) fn sample(rng: &mut Rng, scalar: Scalar) -> u128 {
    let (bits, nudge) = (scalar.bits(), rng.i128(-1..=1) as u128);
    let [a, b] = [(); 2].map(|()| 1u128 << rng.u32(..bits));
    let sample = match (scalar, rng.u8(..6)) {
        (_, 0) => rng.u128(..),
        (Scalar::Int(_), 1) => nudge,
        (Scalar::Int(_), 2) => rng.u128(..) % a,
        (Scalar::Int(_), 3) => (1u128 << (bits - 1)).wrapping_add(nudge),
        (Scalar::Int(_), 4) => (a | a >> rng.choice([8u32, 11, 24, 53]).unwrap()).wrapping_add(nudge),
        (Scalar::Int(_), _) => (a | b).wrapping_neg(),
        (Scalar::Float(format), 1) => {
            format.encode(rng.choice([0.0, -0.0, f64::INFINITY, -f64::INFINITY, f64::NAN]).unwrap())
        }
        (Scalar::Float(format), 2) => format.encode(f64::from(rng.i8(..) / 8) / 2.0).wrapping_add(nudge),
        (Scalar::Float(format), 3) => format.encode((rng.f64() - 0.5) * 2f64.powi(rng.i32(-30..130))),
        (Scalar::Float(format), 4) => {
            let (half, below) = (rng.choice([FloatFormat::F16, FloatFormat::BF16]).unwrap(), rng.u128(..0x7c00));
            format.encode(half.decode(below).midpoint(half.decode(below + 1))).wrapping_add(nudge)
        }
        (Scalar::Float(_), _) => a | b,
    };
    sample & u128::MAX >> (128 - bits)
}

/// `None` if any result is right.
pub(super) fn reference(op: Op, from: Scalar, to: Scalar, args: &[u128]) -> Option<u128> {
    let format = match (from, to) {
        (Scalar::Float(format), _) | (_, Scalar::Float(format)) if op != Op::Bitcast => format,
        _ => return folded(op, from, to, args),
    };
    let exact = match format {
        FloatFormat::F16 => exact::<Half>,
        FloatFormat::BF16 => exact::<BFloat>,
        FloatFormat::F32 => exact::<Single>,
        FloatFormat::F64 => exact::<Double>,
        FloatFormat::Small(_) => unreachable!("lowering leaves none"),
    };
    let (a, b) = (format.decode(args[0]), format.decode(args[args.len() - 1]));
    let value = match op {
        Op::Fma | Op::SignedToFloat | Op::UnsignedToFloat => return Some(exact(op, from, args)),
        Op::FloatToUnsigned => return (0.0..2f64.powi(to.bits() as i32)).contains(&a.trunc()).then_some(a as u128),
        Op::FloatToSigned => {
            let limit = 2f64.powi(to.bits() as i32 - 1);
            return (-limit..limit).contains(&a.trunc()).then_some(a as i128 as u128 & u128::MAX >> (128 - to.bits()));
        }
        Op::FMin | Op::FMax if a.is_nan() || b.is_nan() => f64::NAN,
        Op::FMin => std::cmp::min_by(a, b, f64::total_cmp),
        Op::FMax => std::cmp::max_by(a, b, f64::total_cmp),
        Op::CopySign => a.copysign(b),
        Op::Floor => a.floor(),
        Op::Ceil => a.ceil(),
        Op::Trunc => a.trunc(),
        Op::RoundEven => a.round_ties_even(),
        Op::Math(_) => a % b,
        // The builder folds all the rest, unless the result is a NaN.
        _ if let Some(bits) = folded(op, from, to, args) => return Some(bits),
        _ => f64::NAN,
    };
    let Scalar::Float(format) = to else { unreachable!("{op:?} gives a float") };
    Some(format.encode(value))
}

fn folded(op: Op, from: Scalar, to: Scalar, args: &[u128]) -> Option<u128> {
    let mut b = Builder::new(Place::default());
    let args: Vec<_> = args.iter().map(|&bits| b.constant(from.into(), bits)).collect();
    let result = b.apply_as(op, to.into(), &args);
    b.bits(result)
}

fn exact<F: Float>(op: Op, from: Scalar, args: &[u128]) -> u128 {
    let (float, spare) = (|at: usize| F::from_bits(args[at]), 128 - from.bits());
    let rounded = match op {
        Op::Fma => float(0).mul_add(float(1), float(2)),
        Op::SignedToFloat => F::from_i128((args[0] as i128) << spare >> spare),
        _ => F::from_u128(args[0]),
    };
    rounded.value.to_bits()
}
