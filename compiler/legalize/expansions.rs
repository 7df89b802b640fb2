//! Operations on whole registers that a target lacks, or does slowly, in terms of others.

use super::split::Splitter;
use crate::lir::{Expr, Op, Scalar, Value, Values};
use crate::target::Isa;

impl Splitter<'_> {
    pub fn expansion(&mut self, op: Op, args: &[Value]) -> Option<Value> {
        let (lane, is_x86) = (self.b.ty(args[0]).scalar, self.target.isa == Isa::X86_64);
        match (op, args) {
            // Cranelift would make the mask again each time.
            (Op::FNeg, &[value]) if is_x86 => Some(self.on_bits(Op::Xor, value, -1 << (lane.bits() - 1))),
            (Op::FAbs, &[value]) if is_x86 => Some(self.on_bits(Op::And, value, !(-1 << (lane.bits() - 1)))),
            (Op::MulHighS | Op::MulHighU, &[a, b]) if lane.bits() < 64 => Some(self.half_of_product(op, a, b)),
            (Op::Mul, &[a, b]) => match lane {
                Scalar::I8 if is_x86 => Some(self.half_of_product(op, a, b)),
                Scalar::I32 if is_x86 => self.short_product(a, b),
                Scalar::I64 => self.widening_product(a, b).or_else(|| self.widening_product(b, a)),
                _ => None,
            },
            _ => None,
        }
    }

    fn on_bits(&mut self, op: Op, float: Value, mask: i64) -> Value {
        let bits = self.b.bits_of(float);
        let bits = self.b.with(op, bits, mask);
        self.b.convert(Op::Bitcast, bits, self.b.ty(float).scalar)
    }

    fn half_of_product(&mut self, op: Op, a: Value, b: Value) -> Value {
        let ty = self.b.ty(a);
        let (bits, signed) = (ty.scalar.bits(), op.is_signed());
        let widen = |part| self.widen(Values::from_slice(&[part]), ty.lanes(), Scalar::int(2 * bits), signed);
        let [a, b] = [a, b].map(widen);
        let half = |(a, b)| {
            let product = self.b.mul(a, b);
            self.b.with(Op::ShrU, product, if op == Op::Mul { 0 } else { bits.into() })
        };
        let halves = a.into_iter().zip(b).map(half).collect();
        self.narrow(halves, ty.scalar, false)[0]
    }

    /// Of lanes that fit in 16 bits. With one upper half cleared, the second product of each pair is zero.
    fn short_product(&mut self, a: Value, b: Value) -> Option<Value> {
        if ![a, b].iter().all(|&factor| self.b.range_of(factor).fits_signed(16)) {
            return None;
        }
        let (kept, cleared) = if matches!(self.b.applied(a), Some((Op::Widen { .. }, _))) { (b, a) } else { (a, b) };
        let cleared = match self.b.applied(cleared) {
            Some((Op::Widen { high, .. }, &[halves])) => {
                self.b.apply_as(Op::Widen { signed: false, high }, self.b.ty(a), &[halves])
            }
            _ => self.b.with(Op::And, cleared, 0xffff),
        };
        Some(self.b.apply(Op::MulPairs, &[kept, cleared]))
    }

    /// Cranelift multiplies 32-bit lanes to 64 bits if both operands are widened in the same way.
    fn widening_product(&mut self, widened: Value, other: Value) -> Option<Value> {
        let (widen @ Op::Widen { signed, .. }, _) = self.b.applied(widened)? else { return None };
        let &Expr::Splat(scalar) = self.b.expr(other)? else { return None };
        let fits = match signed {
            true => self.b.range_of(scalar).fits_signed(32),
            false => self.b.bits(scalar).is_some_and(|bits| bits >> 32 == 0),
        };
        fits.then(|| {
            let scalar = self.b.resize(scalar, Scalar::I32, signed);
            let narrow = self.b.splat(scalar, 4);
            let other = self.b.apply_as(widen, self.b.ty(widened), &[narrow]);
            self.b.mul(widened, other)
        })
    }
}
