//! Work on the bits of floats, which the formats that have no instructions share.

use super::{Builder, FloatCond, Op, Value};

impl Builder {
    /// The operations that change only the sign, on the integers that hold floats.
    pub fn on_sign_bit(&mut self, op: Op, args: &[Value]) -> Option<Value> {
        let sign = || 1 << (self.ty(args[0]).scalar.bits() - 1);
        let sign: i64 = matches!(op, Op::FNeg | Op::FAbs | Op::CopySign).then(sign)?;
        Some(match op {
            Op::FNeg => self.with(Op::Xor, args[0], sign),
            Op::FAbs => self.with(Op::And, args[0], !sign),
            _ => {
                let (magnitude, sign) = (self.with(Op::And, args[0], !sign), self.with(Op::And, args[1], sign));
                self.or(magnitude, sign)
            }
        })
    }

    /// The bits of the odd neighbour of an inexact result, which `grew` or `shrank` in magnitude when
    /// it was rounded to `nearest`. Rounding that to fewer bits is as good as rounding once.
    pub fn odd_neighbour(&mut self, nearest: Value, grew: Value, shrank: Value) -> Value {
        let (bits, inexact) = (self.bits_of(nearest), self.or(grew, shrank));
        let [grew, inexact] = [grew, inexact].map(|flag| self.resize(flag, self.ty(bits).scalar, false));
        let truncated = self.sub(bits, grew);
        self.or(truncated, inexact)
    }

    /// The sum of two `f64`s that come from narrower floats, with its odd neighbour if it is inexact.
    pub fn odd_sum(&mut self, x: Value, y: Value) -> Value {
        // Knuth's two-sum finds what the sum lost.
        let sum = self.add(x, y);
        let y_kept = self.sub(sum, x);
        let x_kept = self.sub(sum, y_kept);
        let (x_lost, y_lost) = (self.sub(x, x_kept), self.sub(y, y_kept));
        let lost = self.add(x_lost, y_lost);
        let (outwards, zero) = (self.mul(lost, sum), self.like(sum, 0));
        let (grew, shrank) = (self.fcmp(FloatCond::Lt, outwards, zero), self.fcmp(FloatCond::Lt, zero, outwards));
        let bits = self.odd_neighbour(sum, grew, shrank);
        self.convert(Op::Bitcast, bits, self.ty(sum).scalar)
    }
}
