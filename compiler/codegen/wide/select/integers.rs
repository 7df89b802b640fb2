//! Vectors of integers.

use regalloc2::VReg;

use super::constants::Constant;
use super::{Selector, by_precision, by_width, width_of};
use crate::codegen::wide::instructions::{Arg, Width};
use crate::codegen::wide::opcodes::{
    self, ADD, ADD_PAIRS, ADD_QUADS, AND, MAX_SIGNED, MAX_UNSIGNED, MIN_SIGNED, MIN_UNSIGNED, MUL, MUL_HALVES_SIGNED,
    MUL_HALVES_UNSIGNED, MUL_HIGH_SIGNED, MUL_HIGH_UNSIGNED, MUL_PAIRS, OR, SHIFT_LEFT_BY, SHIFT_RIGHT_BY,
    SHIFT_RIGHT_SIGNED_BY, SUB, XOR,
};
use crate::lir::Level;
use crate::lir::{IntCond, Op, Scalar, Value};

impl Selector<'_> {
    pub(super) fn integer_operation(&mut self, result: Value, op: Op, a: Value, b: Value) -> VReg {
        let ty = self.values.ty(a);
        let (row, width) = (by_width(ty.scalar.bytes()), width_of(ty));
        let opcode = match op {
            Op::Add if let Some(sum) = self.add_dot_product(a, b).or_else(|| self.add_dot_product(b, a)) => {
                self.facts[result].is_accumulator = true;
                return sum;
            }
            Op::Add | Op::Offset => ADD[row],
            Op::Sub => SUB[row],
            Op::Mul => match self.values.bits(b).filter(|factor| factor.is_power_of_two()) {
                Some(factor) => {
                    let args = [self.read(a, width), Arg::byte(factor.ilog2() as u8)];
                    return self.vector(SHIFT_LEFT_BY[row], width, &args);
                }
                None => MUL[row],
            },
            Op::MulHighS => MUL_HIGH_SIGNED,
            Op::MulHighU => MUL_HIGH_UNSIGNED,
            Op::MulHalves { signed } => [MUL_HALVES_UNSIGNED, MUL_HALVES_SIGNED][usize::from(signed)],
            Op::And => AND[by_precision(ty)],
            Op::Or => OR[by_precision(ty)],
            Op::Xor => XOR[by_precision(ty)],
            Op::MinS => MIN_SIGNED[row],
            Op::MinU => MIN_UNSIGNED[row],
            Op::MaxS => MAX_SIGNED[row],
            Op::MaxU => MAX_UNSIGNED[row],
            Op::Shl | Op::ShrS | Op::ShrU => match self.values.bits(b) {
                Some(count) => {
                    let args = [self.read(a, width), Arg::byte(count as u8)];
                    return self.vector(opcodes::shift(op, true)[row], width, &args);
                }
                None => opcodes::shift(op, false)[row],
            },
            _ => unreachable!("{op:?} of integer vectors in a kernel"),
        };
        if opcode.exists(self.has_avx512) {
            return self.lanewise(result, opcode, op.is_commutative(), a, b);
        }
        // AVX2 has no minimum or maximum of `i64`s.
        let is_less = self.compare_lanes(Op::Cmp(if op.is_signed() { IntCond::Lt } else { IntCond::Below }), a, b);
        let [yes, no] = if matches!(op, Op::MinS | Op::MinU) { [a, b] } else { [b, a] };
        self.blend(is_less, yes, no)
    }

    fn add_dot_product(&mut self, sum: Value, product: Value) -> Option<VReg> {
        let (op, factors) = self.local(product).filter(|_| self.dies_here(product))?;
        let merges = self.level == Level::Avx512Vnni && matches!(op, Op::MulPairs | Op::MulQuads);
        (merges && self.values.ty(sum).is_vector()).then(|| self.dot_product(op, factors, Some(sum)))
    }

    /// `MulPairs` or `MulQuads`. Only VNNI can add it to a `sum`.
    pub(super) fn dot_product(&mut self, op: Op, factors: &[Value], sum: Option<Value>) -> VReg {
        let ty = self.values.ty(factors[0]);
        let width = width_of(ty);
        let [a, b] = [factors[0], factors[1]].map(|factor| self.in_vector_register(factor));
        let product = if self.level == Level::Avx512Vnni && (sum.is_some() || op == Op::MulQuads) {
            let sum = match sum {
                Some(sum) => self.register(sum),
                None => self.load_constant(Constant::splat(ty, 0)),
            };
            let code = self.code(if op == Op::MulQuads { ADD_QUADS } else { ADD_PAIRS }, width);
            self.update(code, sum, width, &[Arg::Read(a, width), Arg::Read(b, width)])
        } else if op == Op::MulPairs {
            self.binary(MUL_PAIRS, width, a, b)
        } else {
            // `vpmaddubsw` would saturate.
            let (a, b) = (self.byte_halves(a, width, false), self.byte_halves(b, width, true));
            let [even, odd] = [0, 1].map(|half| self.binary(MUL_PAIRS, width, a[half], b[half]));
            self.binary(ADD[2], width, even, odd)
        };
        self.in_own_register(product, ty)
    }

    /// The even bytes and the odd ones, each as words.
    fn byte_halves(&mut self, bytes: VReg, width: Width, signed: bool) -> [VReg; 2] {
        if let Some(&halves) = self.byte_halves.get(&(bytes, width, signed)) {
            return halves;
        }
        let words = by_width(Scalar::I16.bytes());
        let right = if signed { SHIFT_RIGHT_SIGNED_BY } else { SHIFT_RIGHT_BY };
        let raised = self.vector(SHIFT_LEFT_BY[words], width, &[Arg::Read(bytes, width), Arg::byte(8)]);
        let halves = [raised, bytes].map(|it| self.vector(right[words], width, &[Arg::Read(it, width), Arg::byte(8)]));
        self.byte_halves.insert((bytes, width, signed), halves);
        halves
    }
}
