//! Comparisons of floats, and choices by them, in the forms that Cranelift makes few instructions of.

use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{self as clif, InstBuilder, types};

use super::Emitter;
use crate::lir::{FloatCond, Op, Scalar, Type, Value};
use crate::target::Isa;

impl Emitter<'_> {
    pub(super) fn choose(&mut self, condition: Value, yes: Value, no: Value) -> clif::Value {
        let values = self.values;
        let is_x86 = self.machine.target.isa == Isa::X86_64;
        let is_mask = values.ty(condition).is_vector();
        let [if_yes, if_no, test] = [yes, no, condition].map(|value| self.get(value));
        let comparison = values.applied(condition).filter(|(op, _)| matches!(op, Op::FCmp(_)));
        // Cranelift 0.135 finds `minps` and `maxps` only if the comparison has the very same instructions as operands.
        if let Some((Op::FCmp(FloatCond::Lt), &[a, b])) = comparison.filter(|_| is_x86)
            && ((a, b) == (yes, no) || (a, b) == (no, yes))
        {
            let (a, b) = if a == yes { (if_yes, if_no) } else { (if_no, if_yes) };
            let less = self.compare_floats(FloatCond::Lt, a, b);
            return self.select(less, if_yes, if_no);
        }
        // Its `select` of scalar floats is a branch on x86-64, which a condition on the data often mispredicts.
        let would_branch = is_x86 && values.ty(yes).scalar.is_float() && comparison.is_some();
        if !is_mask && !would_branch {
            return self.select(test, if_yes, if_no);
        }

        let ty = self.type_of(if_yes);
        let integers = ty.as_int();
        let [if_yes, if_no] = [if_yes, if_no].map(|arm| self.reinterpret(arm, integers));
        let chosen = if is_mask && values.bits(yes) == Some(0) {
            self.at.ins().band_not(if_no, test)
        } else if is_mask && values.bits(no) == Some(0) {
            self.at.ins().band(if_yes, test)
        } else if is_mask && self.machine.has_blends() {
            // It makes a blend of `bitselect` only if the mask comes straight from a comparison.
            let lanes = if integers.lane_bits() < 32 { types::I8X16 } else { integers };
            let [mask, if_yes, if_no] = [test, if_yes, if_no].map(|value| self.reinterpret(value, lanes));
            self.at.ins().blendv(mask, if_yes, if_no)
        } else {
            self.select(test, if_yes, if_no)
        };
        self.reinterpret(chosen, ty)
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
        let [value, bound] = [value, bound].map(|operand| self.get(operand));
        let (less, greater) = if op == Op::FMax { (value, bound) } else { (bound, value) };
        let beyond = self.at.ins().fcmp(FloatCC::LessThan, less, greater);
        let clamped = self.select(beyond, bound, value);
        // Adding +0 turns -0 into +0.
        Some(if wins_ties { self.at.ins().fadd(clamped, bound) } else { clamped })
    }

    /// The two orders of the operands differ only for a NaN or for zeros of both signs. Cranelift 0.135's
    /// `fmin` and `fmax` go on to give each NaN the same payload, which nothing here needs.
    pub(super) fn min_or_max(&mut self, op: Op, a: Value, b: Value) -> clif::Value {
        let [a, b] = [a, b].map(|operand| self.get(operand));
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
