//! Comparisons of floats, and choices by them, in the forms that Cranelift makes few instructions of.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{self as clif, InstBuilder, types};

use super::Emitter;
use crate::lir::{FloatCond, Op, Scalar, Type, Value};
use crate::target::Isa;

impl Emitter<'_> {
    pub(super) fn choose(&mut self, condition: Value, yes: Value, no: Value) -> clif::Value {
        let (values, is_x86) = (self.values, self.machine.target.isa == Isa::X86_64);
        let (ty, is_mask) = (values.ty(yes), values.ty(condition).is_vector());
        let (arms, mask) = ([self.get(yes), self.get(no)], self.get(condition));
        let (own, bits) = (self.type_of(arms[0]), self.type_of(arms[0]).as_int());
        let compared = values.applied(condition).filter(|(op, _)| matches!(op, Op::FCmp(_)));
        // A minimum or a maximum is matched only if the comparison has the very same instructions as operands.
        if let Some((Op::FCmp(FloatCond::Lt), &[a, b])) = compared.filter(|_| is_x86)
            && ((a, b) == (yes, no) || (a, b) == (no, yes))
        {
            let less = self.compare_floats(FloatCond::Lt, arms[usize::from(a != yes)], arms[usize::from(a == yes)]);
            return self.select(less, arms[0], arms[1]);
        }
        // Of scalar floats x86-64 would make a branch, which a condition on the data often mispredicts.
        let in_integers = is_mask || is_x86 && ty.scalar.is_float() && compared.is_some();
        if !in_integers {
            return self.select(mask, arms[0], arms[1]);
        }
        let arms = arms.map(|arm| self.reinterpret(arm, bits));
        let chosen = match (values.bits(yes), values.bits(no)) {
            (Some(0), _) if is_mask => self.at.ins().band_not(arms[1], mask),
            (_, Some(0)) if is_mask => self.at.ins().band(arms[0], mask),
            // Cranelift sees only of a comparison that its lanes are all ones or all zeros.
            _ if is_mask && self.machine.has_blends() => {
                let lanes = if bits.lane_bits() < 32 { types::I8X16 } else { bits };
                let [mask, yes, no] = [mask, arms[0], arms[1]].map(|value| self.reinterpret(value, lanes));
                self.at.ins().blendv(mask, yes, no)
            }
            _ => self.select(mask, arms[0], arms[1]),
        };
        self.reinterpret(chosen, own)
    }

    pub(super) fn select(&mut self, condition: clif::Value, yes: clif::Value, no: clif::Value) -> clif::Value {
        if self.type_of(condition).is_vector() {
            let mask = self.reinterpret(condition, self.type_of(yes));
            self.at.ins().bitselect(mask, yes, no)
        } else {
            self.at.ins().select(condition, yes, no)
        }
    }

    /// x86-64's minimum and maximum give their second operand on a tie or a NaN. Against a
    /// constant that is the right answer, but for the sign of a zero.
    pub(super) fn clamp(&mut self, op: Op, ty: Type, value: Value, bound: Value) -> Option<clif::Value> {
        let Scalar::Float(format) = ty.scalar else { return None };
        let number = format.decode(self.values.bits(bound)?);
        let wins_ties = number == 0.0 && number.is_sign_positive() == (op == Op::FMax);
        if number.is_nan() || wins_ties && op == Op::FMin {
            return None;
        }
        let (value, bound) = (self.get(value), self.get(bound));
        let (less, greater) = if op == Op::FMax { (value, bound) } else { (bound, value) };
        let beyond = self.at.ins().fcmp(FloatCC::LessThan, less, greater);
        let clamped = self.select(beyond, bound, value);
        // Adding +0 turns -0 into +0.
        Some(if wins_ties { self.at.ins().fadd(clamped, bound) } else { clamped })
    }

    /// The two orders of the operands differ only for a NaN or for zeros of both signs. Cranelift
    /// goes on to give each NaN the same payload, which nothing here needs.
    pub(super) fn extreme(&mut self, op: Op, a: Value, b: Value) -> clif::Value {
        let (a, b) = (self.get(a), self.get(b));
        let [first, second] = [(a, b), (b, a)].map(|(less, greater)| {
            let holds = self.compare_floats(FloatCond::Lt, less, greater);
            if op == Op::FMin { self.select(holds, less, greater) } else { self.select(holds, greater, less) }
        });
        let either = self.at.ins().bor(first, second);
        if op == Op::FMin {
            return either;
        }
        // Only where the zeros differ is this not +0, and -0 less -0 is +0.
        let difference = self.at.ins().bxor(first, second);
        self.at.ins().fsub(either, difference)
    }

    pub(super) fn compare_floats(&mut self, cond: FloatCond, a: clif::Value, b: clif::Value) -> clif::Value {
        let cond = match cond {
            FloatCond::Eq => FloatCC::Equal,
            FloatCond::Lt => FloatCC::LessThan,
            FloatCond::Le => FloatCC::LessThanOrEqual,
        };
        self.at.ins().fcmp(cond, a, b)
    }
}
