//! Vectors of `i1`: comparisons, their logic, and choices by them.

use iced_x86::Code;
use regalloc2::VReg;

use super::constants::Constant;
use super::{Selector, by_precision, by_width, width_of};
use crate::codegen::wide::instructions::{Arg, Width};
use crate::codegen::wide::opcodes::{
    AND, AND_NOT, BLEND, CMP_SIGNED, CMP_UNSIGNED, EQUAL, FCMP, GREATER, LANES_TO_MASK, LOAD_MASKED, MASK_TO_LANES, OR,
    XOR,
};
use crate::lir::{FloatCond, IntCond, Op, Scalar, Type, Value};

impl Selector<'_> {
    /// The width that AVX2's masks have between blocks.
    pub(super) fn passed_lane_bytes(&self, ty: Type) -> u32 {
        (self.level.vector_bytes() / (ty.lanes() as u32).next_power_of_two()).min(4)
    }

    pub(super) fn note_passed_mask(&mut self, register: VReg, ty: Type) {
        if ty.scalar == Scalar::BOOL && ty.is_vector() {
            self.as_mask(register, self.passed_lane_bytes(ty));
        }
    }

    pub(super) fn register_to_pass(&mut self, value: Value) -> VReg {
        let ty = self.values.ty(value);
        let is_mask = ty.scalar == Scalar::BOOL && ty.is_vector();
        if is_mask { self.mask(value, self.passed_lane_bytes(ty)) } else { self.register(value) }
    }

    fn as_mask(&mut self, register: VReg, lane_bytes: u32) -> VReg {
        if !self.has_avx512 {
            self.mask_lane_bytes.insert(register, lane_bytes);
        }
        register
    }

    /// The width of the lanes that a mask has now, if it is not free to take any.
    fn own_lane_bytes(&self, mask: Value) -> Option<u32> {
        self.mask_lane_bytes.get(&self.facts[mask].register?).copied()
    }

    /// `value`, as the mask for lanes of so many bytes.
    pub(super) fn mask(&mut self, value: Value, lane_bytes: u32) -> VReg {
        let lanes = self.values.ty(value).lanes();
        if self.values.is_constant(value) {
            let on = self.constant_lanes(value).into_iter();
            let constant = match self.has_avx512 {
                true => Constant::Mask(on.rev().fold(0, |bits, lane| bits << 1 | lane as u64)),
                false => Constant::lanes(on.map(u128::wrapping_neg), lane_bytes),
            };
            // A hoisted one may serve at several widths, so its own is not noted.
            return self.load_constant(constant);
        }
        let register = self.register(value);
        match self.own_lane_bytes(value) {
            Some(own) if own < lane_bytes => {
                let source = Arg::Read(register, Width::Xmm);
                self.widen_lanes(source, true, [own, lane_bytes], lanes)
            }
            Some(own) if own > lane_bytes => self.narrow_lanes(register, [own, lane_bytes], lanes),
            _ => register,
        }
    }

    /// Lanes of all ones or all zeros, in a vector register.
    pub(super) fn mask_to_lanes(&mut self, mask: Value, lane_bytes: u32) -> VReg {
        let width = Width::holding(lane_bytes * self.values.ty(mask).lanes() as u32);
        let mask = self.mask(mask, lane_bytes);
        if !self.has_avx512 {
            return mask;
        }
        self.vector(MASK_TO_LANES[by_width(lane_bytes)], width, &[Arg::Read(mask, Width::Mask)])
    }

    /// The opposite of `mask_to_lanes`.
    pub(super) fn lanes_to_mask(&mut self, register: VReg, lane_bytes: u32, lanes: usize) -> VReg {
        let width = Width::holding(lane_bytes * lanes as u32);
        if self.has_avx512 {
            let code = self.code(LANES_TO_MASK[by_width(lane_bytes)], width);
            return self.compute(code, Width::Mask, &[Arg::Read(register, width)]);
        }
        // The register may be another mask's too, at another width.
        let own = self.binary(OR[0], width, register, register);
        self.as_mask(own, lane_bytes)
    }

    /// An integer with some bits for each lane, and the bits that belong to lanes.
    pub(super) fn mask_as_bits(&mut self, mask: Value) -> (VReg, u64) {
        let lane_bytes = self.own_lane_bytes(mask).unwrap_or(1);
        let bits = lane_bytes * self.values.ty(mask).lanes() as u32;
        let register = self.mask(mask, lane_bytes);
        let integer = if self.has_avx512 {
            self.compute(Code::VEX_Kmovq_r64_kr, Width::Qword, &[Arg::Read(register, Width::Mask)])
        } else {
            let width = Width::holding(bits);
            let code = if width == Width::Ymm { Code::VEX_Vpmovmskb_r32_ymm } else { Code::VEX_Vpmovmskb_r32_xmm };
            self.compute(code, Width::Dword, &[Arg::Read(register, width)])
        };
        (integer, u64::MAX >> (64 - bits))
    }

    /// Of vectors, or of scalar floats.
    pub(super) fn compare_lanes(&mut self, op: Op, a: Value, b: Value) -> VReg {
        let ty = self.values.ty(a);
        let (row, width) = (by_width(ty.scalar.bytes()), width_of(ty));
        let (opcode, predicate) = match op {
            Op::FCmp(cond) => (FCMP[by_precision(ty)], float_predicate(cond)),
            Op::Cmp(cond) if self.has_avx512 => {
                (if op.is_signed() { CMP_SIGNED[row] } else { CMP_UNSIGNED[row] }, integer_predicate(cond))
            }
            Op::Cmp(cond) => {
                let mask = self.compare_without_predicates(cond, a, b);
                return self.as_mask(mask, ty.scalar.bytes());
            }
            _ => unreachable!("{op:?} is no comparison"),
        };
        let args = [self.read(a, width), self.packed_operand(b), Arg::byte(predicate)];
        let mask = self.compute(self.code(opcode, width), if self.has_avx512 { Width::Mask } else { width }, &args);
        self.as_mask(mask, ty.scalar.bytes())
    }

    /// AVX2 tests integers only for `==` and a signed `>`.
    fn compare_without_predicates(&mut self, cond: IntCond, a: Value, b: Value) -> VReg {
        use IntCond::{Above, Below, Eq, Gt, Lt};
        let ty = self.values.ty(a);
        let (row, width) = (by_width(ty.scalar.bytes()), width_of(ty));
        match cond {
            Eq | Gt => {
                let args = [self.read(a, width), self.operand(b)];
                self.vector(if cond == Eq { EQUAL[row] } else { GREATER[row] }, width, &args)
            }
            Lt | Below => self.compare_without_predicates(cond.swapped(), b, a),
            Above => {
                let sign = self.load_constant(Constant::splat(ty, 1 << (ty.scalar.bits() - 1)));
                let [a, b] = [a, b].map(|value| {
                    let value = self.register(value);
                    self.binary(XOR[0], width, value, sign)
                });
                self.binary(GREATER[row], width, a, b)
            }
            _ => {
                let opposite = self.compare_without_predicates(cond.negated(), a, b);
                let ones = self.constant_operand(Constant::splat(ty, u128::MAX), 1);
                self.vector(XOR[0], width, &[Arg::Read(opposite, width), ones])
            }
        }
    }

    pub(super) fn mask_logic(&mut self, op: Op, a: Value, b: Value) -> VReg {
        let ty = self.values.ty(a);
        let lane_bytes = self.own_lane_bytes(a).or(self.own_lane_bytes(b)).unwrap_or(self.passed_lane_bytes(ty));
        let [a, b] = [a, b].map(|mask| self.mask(mask, lane_bytes));
        self.combine_masks(op, [a, b], lane_bytes, ty.lanes())
    }

    fn combine_masks(&mut self, op: Op, [a, b]: [VReg; 2], lane_bytes: u32, lanes: usize) -> VReg {
        let (code, family) = match op {
            Op::And => (Code::VEX_Kandq_kr_kr_kr, AND),
            Op::Or => (Code::VEX_Korq_kr_kr_kr, OR),
            _ => (Code::VEX_Kxorq_kr_kr_kr, XOR),
        };
        if self.has_avx512 {
            return self.binary_on_masks(code, a, b);
        }
        let mask = self.binary(family[0], Width::holding(lane_bytes * lanes as u32), a, b);
        self.as_mask(mask, lane_bytes)
    }

    pub(super) fn binary_on_masks(&mut self, code: Code, a: VReg, b: VReg) -> VReg {
        self.compute(code, Width::Mask, &[Arg::Read(a, Width::Mask), Arg::Read(b, Width::Mask)])
    }

    /// The mask with a scalar `i1` in all lanes.
    pub(super) fn repeat_truth(&mut self, truth: Value, ty: Type) -> VReg {
        let ones = self.extend(truth, true, Scalar::I64);
        if self.has_avx512 {
            return self.compute(Code::VEX_Kmovq_kr_r64, Width::Mask, &[Arg::Read(ones, Width::Qword)]);
        }
        let lane_bytes = self.passed_lane_bytes(ty);
        let mask = self.broadcast_integer(ones, 8, Width::holding(lane_bytes * ty.lanes() as u32));
        self.as_mask(mask, lane_bytes)
    }

    /// Between vectors, or between scalar floats.
    pub(super) fn choose_lanes(&mut self, condition: Value, yes: Value, no: Value) -> VReg {
        let ty = self.values.ty(yes);
        if ty.scalar == Scalar::BOOL {
            let lane_bytes = self.own_lane_bytes(condition).unwrap_or(self.passed_lane_bytes(ty));
            let [condition, yes, no] = [condition, yes, no].map(|mask| self.mask(mask, lane_bytes));
            let difference = self.combine_masks(Op::Xor, [yes, no], lane_bytes, ty.lanes());
            let change = self.combine_masks(Op::And, [difference, condition], lane_bytes, ty.lanes());
            return self.combine_masks(Op::Xor, [change, no], lane_bytes, ty.lanes());
        }
        if self.facts[yes].mask == Some(condition) && self.values.bits(no) == Some(0) {
            return self.register(yes);
        }
        let mask = match self.local(condition) {
            Some((Op::FCmp(FloatCond::Lt), &[a, b])) if (a, b) == (yes, no) => {
                return self.plain_extreme(Op::FMin, yes, no);
            }
            Some((Op::FCmp(FloatCond::Lt), &[a, b])) if (b, a) == (yes, no) => {
                return self.plain_extreme(Op::FMax, yes, no);
            }
            _ if ty.is_vector() => self.mask(condition, ty.scalar.bytes()),
            Some((op @ Op::FCmp(_), &[a, b])) if self.values.ty(a) == ty => self.compare_lanes(op, a, b),
            _ => self.repeat_truth(condition, Scalar::BOOL.times(2)),
        };
        self.blend(mask, yes, no)
    }

    /// `mask` is for the lanes of the values.
    pub(super) fn blend(&mut self, mask: VReg, yes: Value, no: Value) -> VReg {
        let ty = self.values.ty(yes);
        let (row, width) = (by_width(ty.scalar.bytes()), width_of(ty));
        let [is_yes_zero, is_no_zero] = [yes, no].map(|arm| self.values.bits(arm) == Some(0));
        match self.has_avx512 {
            true if is_no_zero => {
                let kept = self.read(yes, width);
                self.vector(LOAD_MASKED[row], width, &[kept, Arg::Mask(mask)])
            }
            false if is_yes_zero || is_no_zero => {
                let kept = self.packed_operand(if is_no_zero { yes } else { no });
                self.vector(if is_no_zero { AND[0] } else { AND_NOT[0] }, width, &[Arg::Read(mask, width), kept])
            }
            _ => {
                let mask = if self.has_avx512 { Arg::Mask(mask) } else { Arg::Read(mask, width) };
                // The mask would mask a load too, which is very slow on a page that has never been touched.
                let may_merge = !self.has_avx512 || self.values.is_constant(yes);
                let no = self.read(no, width);
                let args = [no, if may_merge { self.packed_operand(yes) } else { self.read(yes, width) }, mask];
                self.vector(BLEND[row], width, &args)
            }
        }
    }
}

/// The quiet ones, as `ucomiss` is.
fn float_predicate(cond: FloatCond) -> u8 {
    match cond {
        FloatCond::Eq => 0x00,
        FloatCond::Lt => 0x11,
        FloatCond::Le => 0x12,
    }
}

fn integer_predicate(cond: IntCond) -> u8 {
    match cond {
        IntCond::Eq => 0,
        IntCond::Lt | IntCond::Below => 1,
        IntCond::Le | IntCond::BelowEq => 2,
        IntCond::Ne => 4,
        IntCond::Ge | IntCond::AboveEq => 5,
        IntCond::Gt | IntCond::Above => 6,
    }
}
