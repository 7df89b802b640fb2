//! Conversions of vectors, which change the number of registers with the width of the lanes.

use super::integers::sign_extended;
use super::native::is_native;
use super::split::Splitter;
use crate::lir::{IntCond, Op, Scalar, Type, Value, Values};
use crate::target::{Isa, full_register};

impl Splitter<'_> {
    /// `None` if it has to go lane by lane.
    pub fn conversion(&mut self, op: Op, ty: Type, old: Value) -> Option<Values> {
        let (from, to, lanes) = (self.old.ty(old).scalar, ty.scalar, ty.lanes());
        if from == Scalar::BOOL {
            let mask = self.get_as(old, full_register(to));
            return Some(
                mask.into_iter().map(|part| self.b.with(Op::And, part, if op.is_signed() { -1 } else { 1 })).collect(),
            );
        }
        let parts = self.get(old);
        let (wider, is_x86) = (from.bits().max(to.bits()), self.target.isa == Isa::X86_64);
        Some(match op {
            Op::Narrow if to == Scalar::BOOL => self.mask_of_low_bits(&parts),
            Op::Narrow => self.narrow(parts, to, false),
            Op::ZeroExtend | Op::SignExtend => self.widen(parts, lanes, to, op.is_signed()),
            Op::FloatToFloat if to == Scalar::F64 => self.promote(&parts, lanes),
            Op::FloatToFloat => self.demote(Op::DemoteLow, &parts, to),
            // x86-64 converts vectors of `f64` only from and to 32-bit integers.
            Op::FloatToSigned if is_x86 && (from, to) == (Scalar::F64, Scalar::I32) => {
                self.demote(Op::TruncateLow, &parts, to)
            }
            Op::SignedToFloat if is_x86 && (from, to) == (Scalar::I32, Scalar::F64) => {
                let parts = self.by_pairs(Op::Widen { signed: true, high: false }, &parts, Scalar::I64.times(lanes));
                self.convert_each(op, &parts, to)?
            }
            // Through `f64` it would round twice.
            Op::SignedToFloat | Op::UnsignedToFloat if from.bits() > to.bits() => return None,
            Op::SignedToFloat | Op::UnsignedToFloat => {
                let parts = self.widen(parts, lanes, Scalar::int(wider), op.is_signed());
                self.convert_each(op, &parts, to)?
            }
            Op::FloatToSigned | Op::FloatToUnsigned => {
                let parts = if from.bits() < wider { self.promote(&parts, lanes) } else { parts };
                let parts = self.convert_each(op, &parts, Scalar::int(wider))?;
                self.narrow(parts, to, false)
            }
            _ => self.convert_each(op, &parts, to)?,
        })
    }

    fn convert_each(&mut self, op: Op, parts: &[Value], to: Scalar) -> Option<Values> {
        is_native(self.target, &self.b, op, parts)
            .then(|| parts.iter().map(|&part| self.b.convert(op, part, to)).collect())
    }

    pub fn mask_of_low_bits(&mut self, parts: &[Value]) -> Values {
        let mask = |&part: &Value| {
            let (bit, one) = (self.b.with(Op::And, part, 1), self.b.like(part, 1));
            self.b.apply_as(Op::Cmp(IntCond::Eq), self.b.ty(part), &[bit, one])
        };
        parts.iter().map(mask).collect()
    }

    pub fn resize_mask(&mut self, parts: Values, lanes: usize, to: Scalar) -> Values {
        let parts = self.widen(parts, lanes, to, true);
        self.narrow(parts, to, true)
    }

    pub fn widen(&mut self, mut parts: Values, lanes: usize, to: Scalar, signed: bool) -> Values {
        while self.b.ty(parts[0]).scalar.bits() < to.bits() {
            let wide = full_register(Scalar::int(self.b.ty(parts[0]).scalar.bits() * 2));
            let half = |at: usize| self.b.apply_as(Op::Widen { signed, high: at % 2 == 1 }, wide, &[parts[at / 2]]);
            parts = (0..lanes.div_ceil(wide.lanes())).map(half).collect();
        }
        parts
    }

    /// Lanes that `fit` the narrower type, read as signed, need not be cut first.
    pub fn narrow(&mut self, mut parts: Values, to: Scalar, fit: bool) -> Values {
        while self.b.ty(parts[0]).scalar.bits() > to.bits() {
            parts = parts.chunks(2).map(|pair| self.narrow_pair([pair[0], pair[pair.len() - 1]], fit)).collect();
        }
        parts
    }

    fn narrow_pair(&mut self, pair: [Value; 2], fit: bool) -> Value {
        let bits = self.b.ty(pair[0]).scalar.bits() / 2;
        let narrow = full_register(Scalar::int(bits));
        if let Some(shifted) = self.narrow_shifts(pair) {
            return shifted;
        }
        // x86-64 cannot pack 64-bit lanes, but even its baseline can shuffle their halves.
        if bits < 32 && (fit || !self.target.has_shuffles) {
            let pair = pair.map(|part| if fit { part } else { sign_extended(&mut self.b, part, bits) });
            return self.b.apply_as(Op::Pack, narrow, &pair);
        }
        let halves = pair.map(|part| self.b.apply_as(Op::Reinterpret, narrow, &[part]));
        let low = usize::from(self.target.is_big_endian());
        self.b.pick(halves.into_iter().flat_map(|part| (low..narrow.lanes()).step_by(2).map(move |lane| (part, lane))))
    }

    /// x86-64 has no signed shift of 64-bit lanes, and the lower half of one does not need it.
    fn narrow_shifts(&mut self, pair: [Value; 2]) -> Option<Value> {
        let [Some((Op::ShrS, &[low, count])), Some((Op::ShrS, &[high, same]))] = pair.map(|part| self.b.applied(part))
        else {
            return None;
        };
        let is_slow = self.target.isa == Isa::X86_64 && self.b.ty(low).scalar == Scalar::I64;
        let count = self.b.signed(count).filter(|_| is_slow && count == same)?;
        let pair = [low, high].map(|part| self.b.with(Op::ShrU, part, count.min(32)));
        let halves = self.narrow_pair(pair, false);
        Some(self.b.with(Op::ShrS, halves, count - count.min(32)))
    }

    fn promote(&mut self, parts: &[Value], lanes: usize) -> Values {
        self.by_pairs(Op::PromoteLow, parts, Scalar::F64.times(lanes))
    }

    /// `op` doubles the width of the first two of four lanes.
    fn by_pairs(&mut self, op: Op, parts: &[Value], to: Type) -> Values {
        let half = |at: usize| {
            let part = parts[at / 2];
            let part = if at % 2 == 1 { self.b.pick([2, 3, 2, 3].map(|lane| (part, lane))) } else { part };
            self.b.apply_as(op, full_register(to.scalar), &[part])
        };
        (0..to.lanes().div_ceil(2)).map(half).collect()
    }

    /// `op` gives the first two of four lanes.
    fn demote(&mut self, op: Op, parts: &[Value], to: Scalar) -> Values {
        let halves: Values = parts.iter().map(|&part| self.b.apply_as(op, full_register(to), &[part])).collect();
        let join = |pair: &[Value]| match *pair {
            [low, high] => self.b.pick([(low, 0), (low, 1), (high, 0), (high, 1)]),
            _ => pair[0],
        };
        halves.chunks(2).map(join).collect()
    }
}
