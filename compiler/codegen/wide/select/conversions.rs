//! Conversions, and moves between the two kinds of register.

use regalloc2::VReg;

use super::constants::Constant;
use super::scalars::integer_width;
use super::shuffles::Byte;
use super::{Selector, by_precision, width_of};
use crate::codegen::wide::instructions::{Arg, Width};
use crate::codegen::wide::opcodes::{
    AND, DEMOTE, FLOAT_TO_SCALAR, FLOAT_TO_SIGNED, FLOAT_TO_UNSIGNED, FROM_HALF, FROM_LOW_LANE, NARROW, Opcode,
    PROMOTE, SCALAR_TO_FLOAT, SIGN_EXTEND, SIGNED_TO_FLOAT, TO_HALF, TO_LOW_LANE, UNSIGNED_TO_FLOAT, ZERO_EXTEND,
};
use crate::codegen::wide::registers::INTEGER;
use crate::lir::{Op, Scalar, Type, Value};

/// In the immediate of `vcvtps2ph`.
const TO_NEAREST_EVEN: u8 = 0;

/// The row of a `ByWidths`.
fn by_widths([narrow, wide]: [u32; 2]) -> usize {
    let pairs = [[1, 2], [1, 4], [1, 8], [2, 4], [2, 8], [4, 8]];
    pairs.iter().position(|&pair| pair == [narrow, wide]).expect("the widths differ")
}

/// The row of a `Conversions`.
fn by_types(integer: Type, float: Type) -> usize {
    2 * by_precision(integer) + by_precision(float)
}

impl Selector<'_> {
    pub(super) fn convert(&mut self, op: Op, value: Value, to: Type) -> VReg {
        let from = self.values.ty(value);
        let widths = [from, to].map(|ty| ty.scalar.bytes());
        match op {
            Op::Bitcast => {
                let register = self.in_vector_register(value);
                self.in_own_register(register, to)
            }
            Op::FloatToFloat => self.convert_lanes(if to.scalar == Scalar::F64 { PROMOTE } else { DEMOTE }, value, to),
            _ if !to.is_vector() => self.convert_scalar(op, value, to),
            Op::SignExtend if from.scalar == Scalar::BOOL => self.mask_to_lanes(value, widths[1]),
            Op::ZeroExtend if from.scalar == Scalar::BOOL => {
                let ones = Arg::Read(self.mask_to_lanes(value, widths[1]), width_of(to));
                let one = self.constant_operand(Constant::splat(to, 1), widths[1]);
                self.vector(AND[by_precision(to)], width_of(to), &[ones, one])
            }
            Op::SignExtend | Op::ZeroExtend => {
                let source = self.narrow_source(value, to);
                self.widen_lanes(source, op.is_signed(), widths, to.lanes())
            }
            Op::Narrow => {
                let source = self.register(value);
                self.narrow_lanes(source, widths, to.lanes())
            }
            Op::SignedToFloat => self.convert_lanes(SIGNED_TO_FLOAT[by_types(from, to)], value, to),
            Op::UnsignedToFloat => self.convert_lanes(UNSIGNED_TO_FLOAT[by_types(from, to)], value, to),
            Op::FloatToSigned => self.convert_lanes(FLOAT_TO_SIGNED[by_types(to, from)], value, to),
            _ => self.convert_lanes(FLOAT_TO_UNSIGNED[by_types(to, from)], value, to),
        }
    }

    fn convert_scalar(&mut self, op: Op, value: Value, to: Type) -> VReg {
        let from = self.values.ty(value);
        match op {
            Op::SignExtend | Op::ZeroExtend => self.extend(value, op.is_signed(), to.scalar),
            Op::Narrow => {
                let register = self.register(value);
                if to == Type::BOOL { self.lowest_bit(register) } else { register }
            }
            Op::SignedToFloat => {
                // The other lanes come from here, so that the result waits for no older one.
                let zero = self.load_constant(Constant::splat(to, 0));
                let args = [Arg::Read(zero, Width::Xmm), self.read(value, integer_width(from))];
                self.vector(SCALAR_TO_FLOAT[by_types(from, to)], Width::Xmm, &args)
            }
            _ => {
                let float = self.read(value, Width::Xmm);
                self.compute(self.code(FLOAT_TO_SCALAR[by_types(to, from)], Width::Xmm), integer_width(to), &[float])
            }
        }
    }

    /// The operand of an instruction that gives `to`, and reads as many lanes as fill `to`'s register.
    fn narrow_source(&mut self, value: Value, to: Type) -> Arg {
        let in_memory = self.only_load(value).filter(|_| to.bytes() == width_of(to).bytes());
        in_memory.map_or_else(|| self.read(value, width_of(self.values.ty(value))), Arg::Memory)
    }

    fn convert_lanes(&mut self, opcode: Opcode, value: Value, to: Type) -> VReg {
        let from = self.values.ty(value);
        let source =
            if from.bytes() <= to.bytes() { self.narrow_source(value, to) } else { self.read(value, width_of(from)) };
        self.compute(self.code(opcode, width_of(from).max(width_of(to))), width_of(to), &[source])
    }

    pub(super) fn convert_half(&mut self, op: Op, value: Value) -> VReg {
        let from = self.values.ty(value);
        if op == Op::FromHalf {
            let to = from.with_scalar(Scalar::F32);
            let source = match from.is_vector() {
                true => self.narrow_source(value, to),
                false => Arg::Read(self.in_vector_register(value), Width::Xmm),
            };
            return self.vector(FROM_HALF, width_of(to), &[source]);
        }
        let to = from.with_scalar(Scalar::I16);
        let args = [self.read(value, width_of(from)), Arg::byte(TO_NEAREST_EVEN)];
        let halves = self.compute(self.code(TO_HALF, width_of(from)), width_of(to), &args);
        self.in_own_register(halves, to)
    }

    pub(super) fn widen_lanes(&mut self, source: Arg, signed: bool, widths: [u32; 2], lanes: usize) -> VReg {
        let family = if signed { SIGN_EXTEND } else { ZERO_EXTEND };
        self.vector(family[by_widths(widths)], Width::holding(widths[1] * lanes as u32), &[source])
    }

    pub(super) fn narrow_lanes(&mut self, source: VReg, [wide, narrow]: [u32; 2], lanes: usize) -> VReg {
        let [from, to] = [wide, narrow].map(|bytes| Width::holding(bytes * lanes as u32));
        if self.has_avx512 {
            return self.compute(self.code(NARROW[by_widths([narrow, wide])], from), to, &[Arg::Read(source, from)]);
        }
        let bytes = (0..lanes as u32).flat_map(|lane| Byte::run(source, lane * wide, narrow));
        self.shuffle(bytes.collect())
    }

    /// A scalar integer is moved to the first lane of one.
    pub(super) fn in_vector_register(&mut self, value: Value) -> VReg {
        let (ty, register) = (self.values.ty(value), self.register(value));
        if register.class() != INTEGER {
            return register;
        }
        self.vector(TO_LOW_LANE[by_precision(ty)], Width::Xmm, &[Arg::Read(register, integer_width(ty))])
    }

    /// The opposite of `in_vector_register`.
    pub(super) fn in_own_register(&mut self, vector: VReg, ty: Type) -> VReg {
        if self.class_of(ty) != INTEGER {
            return vector;
        }
        let code = self.code(FROM_LOW_LANE[by_precision(ty)], Width::Xmm);
        self.compute(code, integer_width(ty), &[Arg::Read(vector, Width::Xmm)])
    }
}
