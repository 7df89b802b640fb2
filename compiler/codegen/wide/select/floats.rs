//! Floats. Only a scalar's arithmetic has instructions of its own. For the rest it is the first lane of a vector.

use regalloc2::VReg;

use super::constants::Constant;
use super::{Selector, by_precision, width_of};
use crate::codegen::wide::instructions::Arg;
use crate::codegen::wide::opcodes::{
    AND, Arithmetic, FADD, FDIV, FMADD_213, FMADD_231, FMAX, FMIN, FMSUB_213, FMSUB_231, FMUL, FNMADD_213, FNMADD_231,
    FSUB, OR, Opcode, ROUND, SQRT, XOR,
};
use crate::lir::{Op, Scalar, Type, Value};

/// In the immediate of `vroundps`.
const NO_INEXACT_FLAG: u8 = 8;

fn for_type(family: Arithmetic, ty: Type) -> Opcode {
    family[by_precision(ty) + if ty.is_vector() { 0 } else { 2 }]
}

impl Selector<'_> {
    pub(super) fn float_operation(&mut self, result: Value, op: Op, args: &[Value]) -> VReg {
        let (ty, a, b) = (self.values.ty(result), args[0], args[args.len() - 1]);
        let (width, sign) = (width_of(ty), 1 << (ty.scalar.bits() - 1));
        let rounding = [Op::RoundEven, Op::Floor, Op::Ceil, Op::Trunc].iter().position(|&mode| mode == op);
        match op {
            Op::FAdd => self.lanewise(result, for_type(FADD, ty), true, a, b),
            Op::FSub => self.lanewise(result, for_type(FSUB, ty), false, a, b),
            Op::FMul => self.lanewise(result, for_type(FMUL, ty), true, a, b),
            Op::FDiv => self.lanewise(result, for_type(FDIV, ty), false, a, b),
            Op::Fma => self.multiply_add(result, [args[0], args[1]], args[2]),
            Op::FNeg => self.on_bits(XOR, a, sign),
            Op::FAbs => self.on_bits(AND, a, sign - 1),
            Op::CopySign => {
                let (magnitude, sign) = (self.on_bits(AND, a, sign - 1), self.on_bits(AND, b, sign));
                self.binary(OR[0], width, magnitude, sign)
            }
            Op::FMin | Op::FMax => {
                self.clamp(op, a, b).or_else(|| self.clamp(op, b, a)).unwrap_or_else(|| self.extreme(op, a, b))
            }
            Op::Sqrt => {
                let operand = self.packed_operand(a);
                self.vector(SQRT[by_precision(ty)], width, &[operand])
            }
            _ if let Some(mode) = rounding => {
                let operand = self.packed_operand(a);
                self.vector(ROUND[by_precision(ty)], width, &[operand, Arg::byte(mode as u8 | NO_INEXACT_FLAG)])
            }
            _ => unreachable!("{op:?} of floats in a kernel"),
        }
    }

    fn on_bits(&mut self, family: [Opcode; 2], value: Value, bits: u128) -> VReg {
        let ty = self.values.ty(value);
        let args =
            [self.read(value, width_of(ty)), self.constant_operand(Constant::splat(ty, bits), ty.scalar.bytes())];
        self.vector(family[by_precision(ty)], width_of(ty), &args)
    }

    /// The result overwrites the addend or a factor, whichever is not needed again.
    fn multiply_add(&mut self, result: Value, mut factors: [Value; 2], mut addend: Value) -> VReg {
        let negation_of = |value| self.local(value).filter(|&(op, _)| op == Op::FNeg).map(|(_, args)| args[0]);
        let mut families = [FMADD_231, FMADD_213];
        if let Some(factor) = negation_of(factors[0]) {
            (factors[0], families) = (factor, [FNMADD_231, FNMADD_213]);
        } else if let Some(subtrahend) = negation_of(addend) {
            (addend, families) = (subtrahend, [FMSUB_231, FMSUB_213]);
        }
        factors.sort_by_key(|&factor| std::cmp::Reverse((self.eagerness(factor), self.dies_here(factor))));
        let is_free = |value| self.dies_here(value) && self.eagerness(value) > 0;
        let (family, [overwritten, second, last]) = match is_free(addend) || !is_free(factors[0]) {
            true => (families[0], [addend, factors[0], factors[1]]),
            false => (families[1], [factors[0], factors[1], addend]),
        };
        let ty = self.values.ty(result);
        let width = width_of(ty);
        self.facts[result].is_accumulator = self.facts[overwritten].is_accumulator;
        let (old, args) = (self.register(overwritten), [self.read(second, width), self.operand(last)]);
        self.update(self.code(for_type(family, ty), width), old, width, &args)
    }

    /// The machine's minimum or maximum, which gives `second` on a tie or a NaN.
    pub(super) fn plain_extreme(&mut self, op: Op, first: Value, second: Value) -> VReg {
        let ty = self.values.ty(first);
        let family = if op == Op::FMin { FMIN } else { FMAX };
        let args = [self.read(first, width_of(ty)), self.read(second, width_of(ty))];
        self.vector(family[by_precision(ty)], width_of(ty), &args)
    }

    /// Against a constant the machine's answer is right, but for the sign of a zero.
    fn clamp(&mut self, op: Op, value: Value, bound: Value) -> Option<VReg> {
        let ty = self.values.ty(value);
        let Scalar::Float(format) = ty.scalar else { return None };
        let number = format.decode(self.values.bits(bound)?);
        let wins_ties = number == 0.0 && number.is_sign_positive() == (op == Op::FMax);
        if number.is_nan() || wins_ties && op == Op::FMin {
            return None;
        }
        let clamped = self.plain_extreme(op, bound, value);
        if !wins_ties {
            return Some(clamped);
        }
        // Adding +0 turns -0 into +0.
        let zero = self.register(bound);
        Some(self.binary(for_type(FADD, ty), width_of(ty), clamped, zero))
    }

    /// The two orders of the operands differ only for a NaN or for zeros of both signs.
    fn extreme(&mut self, op: Op, a: Value, b: Value) -> VReg {
        let ty = self.values.ty(a);
        let (first, second) = (self.plain_extreme(op, a, b), self.plain_extreme(op, b, a));
        let either = self.binary(OR[0], width_of(ty), first, second);
        if op == Op::FMin {
            return either;
        }
        // Only where the zeros differ is this not +0, and -0 less -0 is +0.
        let difference = self.binary(XOR[0], width_of(ty), first, second);
        self.binary(for_type(FSUB, ty), width_of(ty), either, difference)
    }
}
