//! Operations on constants. It never asks the host's libm, so every machine gives the same bits.

use super::{FloatCond, IntCond, Op, Scalar};

pub(super) fn truncate(bits: u128, width: u32) -> u128 {
    bits & u128::MAX >> (128 - width)
}

pub(super) fn sign_extend(bits: u128, width: u32) -> i128 {
    (bits as i128) << (128 - width) >> (128 - width)
}

/// One lane of `op` on operands of type `from`. `None` leaves it to run time.
pub(crate) fn evaluate(op: Op, from: Scalar, to: Scalar, args: &[u128]) -> Option<u128> {
    let (a, b) = (args[0], args.get(1).copied().unwrap_or(0));
    match (op, from) {
        (Op::Bitcast | Op::FirstLane, _) => Some(a),
        (Op::Select, _) => Some(if a == 0 { args[2] } else { b }),
        (_, Scalar::Int(width)) => integer(op, width.into(), to, a, b),
        (_, Scalar::Float(format)) => float(op, to, format.decode(a), format.decode(b)),
    }
}

fn integer(op: Op, width: u32, to: Scalar, a: u128, b: u128) -> Option<u128> {
    let (x, y) = (sign_extend(a, width), sign_extend(b, width));
    // Through f64, only an integer that it holds exactly is rounded once.
    let to_float = |value: i128| match to {
        Scalar::Float(format) if value.unsigned_abs() < 1 << 53 => Some(format.encode(value as f64)),
        _ => None,
    };
    Some(match op {
        _ if op.is_shift() && b >= width.into() => return None,
        Op::Add | Op::Offset => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::MulHighS => ((x * y) >> width) as u128,
        Op::MulHighU => (a * b) >> width,
        Op::DivS => x.checked_div(y)? as u128,
        Op::RemS => x.checked_rem(y)? as u128,
        Op::DivU => a.checked_div(b)?,
        Op::RemU => a.checked_rem(b)?,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Shl => a << b,
        Op::ShrS => (x >> b) as u128,
        Op::ShrU => a >> b,
        Op::MinS => x.min(y) as u128,
        Op::MaxS => x.max(y) as u128,
        Op::MinU => a.min(b),
        Op::MaxU => a.max(b),
        Op::LeadingZeros => (a.leading_zeros() - (128 - width)).into(),
        Op::TrailingZeros => a.trailing_zeros().min(width).into(),
        Op::CountOnes => a.count_ones().into(),
        Op::Cmp(cond) => u128::from(match cond {
            IntCond::Eq => a == b,
            IntCond::Ne => a != b,
            IntCond::Lt => x < y,
            IntCond::Le => x <= y,
            IntCond::Gt => x > y,
            IntCond::Ge => x >= y,
            IntCond::Below => a < b,
            IntCond::BelowEq => a <= b,
            IntCond::Above => a > b,
            IntCond::AboveEq => a >= b,
        }),
        Op::ZeroExtend | Op::Narrow => a,
        Op::SignExtend => x as u128,
        Op::SignedToFloat => to_float(x)?,
        Op::UnsignedToFloat => to_float(a.try_into().ok()?)?,
        _ => return None,
    })
}

/// f64 has over twice the precision of the narrower formats, so rounding twice does no harm here.
fn float(op: Op, to: Scalar, a: f64, b: f64) -> Option<u128> {
    let in_range = |low: f64, high: f64| (a > low - 1.0 && a < high).then_some(a as i128 as u128);
    let half_range = (1u128 << (to.bits() - 1)) as f64;
    let value = match op {
        Op::FCmp(FloatCond::Eq) => return Some((a == b).into()),
        Op::FCmp(FloatCond::Lt) => return Some((a < b).into()),
        Op::FCmp(FloatCond::Le) => return Some((a <= b).into()),
        Op::FloatToSigned => return in_range(-half_range, half_range),
        Op::FloatToUnsigned => return in_range(0.0, half_range),
        Op::FAdd => a + b,
        Op::FSub => a - b,
        Op::FMul => a * b,
        Op::FDiv => a / b,
        Op::FNeg => -a,
        Op::FAbs => a.abs(),
        Op::Sqrt => a.sqrt(),
        Op::FloatToFloat => a,
        _ => return None,
    };
    // The bits of a NaN depend on the machine.
    let Scalar::Float(format) = to else { return None };
    (!value.is_nan()).then(|| format.encode(value))
}
