//! Scalar integers, and the flags.

use iced_x86::{Code, OpKind};
use regalloc2::{Operand, VReg};

use super::{Selector, by_precision};
use crate::codegen::wide::instructions::{Address, Arg, Base, Condition, Effect, Width};
use crate::codegen::wide::opcodes::{FCMP_FLAGS, later_form};
use crate::codegen::wide::registers::{INTEGER, RAX, RDX};
use crate::lir::{FloatCond, IntCond, Op, Scalar, Type, Value};

/// The width that an integer is computed in.
pub(super) fn integer_width(ty: Type) -> Width {
    Width::of_integer(ty.bytes().max(4))
}

/// From the form for 32 bits.
fn form(code: Code, width: Width) -> Code {
    later_form(code, usize::from(width == Width::Qword))
}

fn immediate(value: i32, width: Width) -> Arg {
    Arg::Immediate(if width == Width::Qword { OpKind::Immediate32to64 } else { OpKind::Immediate32 }, value.into())
}

impl Selector<'_> {
    fn small_constant(&self, value: Value) -> Option<i32> {
        let is_bool = self.values.ty(value) == Type::BOOL;
        self.values.signed(value).map(|number| if is_bool { number & 1 } else { number })?.try_into().ok()
    }

    pub(super) fn scalar_operation(&mut self, op: Op, args: &[Value]) -> VReg {
        let (a, b) = (args[0], args[args.len() - 1]);
        let width = integer_width(self.values.ty(a));
        match op {
            Op::Add | Op::Offset if self.merged_load(a).or(self.merged_load(b)).is_none() => self.sum(a, b, width),
            Op::Add | Op::Offset => self.two_address(op, [Code::Add_r32_rm32, Code::Add_rm32_imm32], a, b),
            Op::Sub => self.two_address(op, [Code::Sub_r32_rm32, Code::Sub_rm32_imm32], a, b),
            Op::And => self.two_address(op, [Code::And_r32_rm32, Code::And_rm32_imm32], a, b),
            Op::Or => self.two_address(op, [Code::Or_r32_rm32, Code::Or_rm32_imm32], a, b),
            Op::Xor => self.two_address(op, [Code::Xor_r32_rm32, Code::Xor_rm32_imm32], a, b),
            Op::Mul => self.product(a, b, width),
            Op::Shl | Op::ShrS | Op::ShrU => self.shift(op, a, b, width),
            Op::MinS | Op::MinU | Op::MaxS | Op::MaxU => {
                let [a, b] = [a, b].map(|value| self.extended(value, op.is_signed()));
                self.emit(Effect::SetsFlags, form(Code::Cmp_r32_rm32, width), [a, b].map(|it| Arg::Read(it, width)));
                let less = if op.is_signed() { Condition::LESS } else { Condition::BELOW };
                let [yes, no] = if matches!(op, Op::MinS | Op::MinU) { [a, b] } else { [b, a] };
                self.move_if(less, yes, no, width)
            }
            Op::LeadingZeros => self.count_bits(Code::Lzcnt_r32_rm32, a),
            Op::TrailingZeros => self.count_bits(Code::Tzcnt_r32_rm32, a),
            Op::CountOnes => self.count_bits(Code::Popcnt_r32_rm32, a),
            _ => self.in_rax_and_rdx(op, a, b, width),
        }
    }

    fn sum(&mut self, a: Value, b: Value, width: Width) -> VReg {
        let address = match self.small_constant(b) {
            Some(offset) => Address::at(Base::Register(self.register(a)), offset),
            None => self.indexed(a, b, 0),
        };
        self.compute(form(Code::Lea_r32_m, width), width, &[Arg::Memory(address)])
    }

    /// Of two `i64`s.
    pub(super) fn add_to(&mut self, counter: VReg, step: Value) -> VReg {
        let (code, step) = match self.small_constant(step) {
            Some(step) => (Code::Add_rm64_imm32, immediate(step, Width::Qword)),
            None => (Code::Add_r64_rm64, self.read(step, Width::Qword)),
        };
        self.update(code, counter, Width::Qword, &[step])
    }

    fn integer_operand(&mut self, value: Value, width: Width) -> Arg {
        let in_memory = self.only_load(value).filter(|_| self.values.ty(value).bytes() == width.bytes());
        in_memory.map_or_else(|| self.read(value, width), Arg::Memory)
    }

    fn two_address(&mut self, op: Op, [plain, with_constant]: [Code; 2], a: Value, b: Value) -> VReg {
        let width = integer_width(self.values.ty(a));
        let is_better_first = |value| (self.eagerness(value), self.dies_here(value));
        let [a, b] = if op.is_commutative() && is_better_first(b) > is_better_first(a) { [b, a] } else { [a, b] };
        let first = self.register(a);
        let (code, second) = match self.small_constant(b) {
            Some(constant) => (with_constant, immediate(constant, width)),
            None => (plain, self.integer_operand(b, width)),
        };
        self.update(form(code, width), first, width, &[second])
    }

    fn product(&mut self, a: Value, b: Value, width: Width) -> VReg {
        match self.small_constant(b) {
            Some(factor) if factor > 0 && factor.count_ones() == 1 => {
                let value = self.register(a);
                self.update(form(Code::Shl_rm32_imm8, width), value, width, &[Arg::byte(factor.ilog2() as u8)])
            }
            Some(factor) => {
                let args = [self.integer_operand(a, width), immediate(factor, width)];
                self.compute(form(Code::Imul_r32_rm32_imm32, width), width, &args)
            }
            None => self.two_address(Op::Mul, [Code::Imul_r32_rm32; 2], a, b),
        }
    }

    fn shift(&mut self, op: Op, value: Value, count: Value, width: Width) -> VReg {
        let (by_constant, by_register) = match op {
            Op::Shl => (Code::Shl_rm32_imm8, Code::VEX_Shlx_r32_rm32_r32),
            Op::ShrS => (Code::Sar_rm32_imm8, Code::VEX_Sarx_r32_rm32_r32),
            _ => (Code::Shr_rm32_imm8, Code::VEX_Shrx_r32_rm32_r32),
        };
        let value = if op == Op::Shl { self.register(value) } else { self.extended(value, op.is_signed()) };
        if let Some(count) = self.values.bits(count) {
            return self.update(form(by_constant, width), value, width, &[Arg::byte(count as u8)]);
        }
        let args = [Arg::Read(value, width), self.read(count, width)];
        self.compute(form(by_register, width), width, &args)
    }

    fn count_bits(&mut self, code: Code, value: Value) -> VReg {
        let (width, value) = (integer_width(self.values.ty(value)), self.extended(value, false));
        self.compute(form(code, width), width, &[Arg::Read(value, width)])
    }

    /// A division, or the high half of a product.
    fn in_rax_and_rdx(&mut self, op: Op, a: Value, b: Value, width: Width) -> VReg {
        let [a, b] = [a, b].map(|value| self.extended(value, op.is_signed()));
        let [low, high] = [(); 2].map(|()| self.new_register(INTEGER));
        let mut args = vec![Arg::Read(b, width), Arg::read_fixed(a, RAX)];
        args.extend([Arg::write_fixed(low, RAX), Arg::write_fixed(high, RDX)]);
        if op.is_division() {
            let upper = if op.is_signed() { self.sign_of(a, width) } else { self.integer(0) };
            args.push(Arg::Implied(Operand::reg_fixed_use(upper, RDX)));
        }
        let code = match op {
            Op::MulHighS => Code::Imul_rm32,
            Op::MulHighU => Code::Mul_rm32,
            Op::DivS | Op::RemS => Code::Idiv_rm32,
            Op::DivU | Op::RemU => Code::Div_rm32,
            _ => unreachable!("{op:?} of scalar integers in a kernel"),
        };
        self.emit(Effect::None, form(code, width), args);
        if matches!(op, Op::DivS | Op::DivU) { low } else { high }
    }

    fn sign_of(&mut self, value: VReg, width: Width) -> VReg {
        self.update(form(Code::Sar_rm32_imm8, width), value, width, &[Arg::byte(8 * width.bytes() as u8 - 1)])
    }

    /// With nothing but its sign or zeros above it, up to 32 bits.
    fn extended(&mut self, value: Value, signed: bool) -> VReg {
        if self.values.ty(value).bytes() >= 4 { self.register(value) } else { self.extend(value, signed, Scalar::I32) }
    }

    pub(super) fn extend(&mut self, value: Value, signed: bool, to: Scalar) -> VReg {
        let from = self.values.ty(value);
        let width = if signed { integer_width(to.into()) } else { Width::Dword };
        if from == Type::BOOL {
            let bit = self.register(value);
            return if signed { self.update(form(Code::Neg_rm32, width), bit, width, &[]) } else { bit };
        }
        let code = match (from.bytes(), signed) {
            (1, true) => form(Code::Movsx_r32_rm8, width),
            (2, true) => form(Code::Movsx_r32_rm16, width),
            (_, true) => Code::Movsxd_r64_rm32,
            (1, false) => Code::Movzx_r32_rm8,
            (2, false) => Code::Movzx_r32_rm16,
            (_, false) => Code::Mov_r32_rm32,
        };
        let source = self.integer_operand(value, Width::of_integer(from.bytes()));
        self.compute(code, width, &[source])
    }

    pub(super) fn lowest_bit(&mut self, value: VReg) -> VReg {
        self.update(Code::And_rm32_imm32, value, Width::Dword, &[immediate(1, Width::Dword)])
    }

    /// Sets the flags so that the condition which it gives tells whether `truth` holds.
    pub(super) fn flags_of(&mut self, truth: Value) -> Condition {
        match self.local(truth) {
            Some((Op::Xor, &[opposite, one])) if self.values.bits(one) == Some(1) => self.flags_of(opposite).negated(),
            Some((op @ (Op::Cmp(_) | Op::FCmp(FloatCond::Lt | FloatCond::Le) | Op::AnyLane), args)) => {
                self.test(op, args)
            }
            _ => {
                let truth = self.read(truth, Width::Dword);
                self.emit(Effect::SetsFlags, Code::Test_rm32_r32, [truth, Arg::Repeat]);
                Condition::NOT_EQUAL
            }
        }
    }

    /// Floats that are unordered pass for equal.
    fn test(&mut self, op: Op, args: &[Value]) -> Condition {
        match op {
            Op::Cmp(cond) => self.compare(cond, args[0], args[1]),
            Op::FCmp(cond) => {
                let opcode = FCMP_FLAGS[by_precision(self.values.ty(args[0]))];
                let operands = [self.read(args[1], Width::Xmm), self.operand(args[0])];
                self.emit(Effect::SetsFlags, self.code(opcode, Width::Xmm), operands);
                match cond {
                    FloatCond::Eq => Condition::EQUAL,
                    FloatCond::Lt => Condition::ABOVE,
                    FloatCond::Le => Condition::ABOVE_OR_EQUAL,
                }
            }
            _ => {
                let (bits, used) = self.mask_as_bits(args[0]);
                let operands = [bits, self.integer(used)].map(|register| Arg::Read(register, Width::Qword));
                self.emit(Effect::SetsFlags, Code::Test_rm64_r64, operands);
                Condition::NOT_EQUAL
            }
        }
    }

    pub(super) fn compare(&mut self, cond: IntCond, a: Value, b: Value) -> Condition {
        let width = integer_width(self.values.ty(a));
        // Extending the signs keeps the unsigned order too.
        let first = self.extended(a, true);
        self.compare_with(first, b, width);
        match cond {
            IntCond::Eq => Condition::EQUAL,
            IntCond::Ne => Condition::NOT_EQUAL,
            IntCond::Lt => Condition::LESS,
            IntCond::Le => Condition::LESS_OR_EQUAL,
            IntCond::Gt => Condition::GREATER,
            IntCond::Ge => Condition::GREATER_OR_EQUAL,
            IntCond::Below => Condition::BELOW,
            IntCond::BelowEq => Condition::BELOW_OR_EQUAL,
            IntCond::Above => Condition::ABOVE,
            IntCond::AboveEq => Condition::ABOVE_OR_EQUAL,
        }
    }

    pub(super) fn compare_with(&mut self, first: VReg, second: Value, width: Width) {
        let (code, second) = match self.small_constant(second) {
            Some(constant) => (Code::Cmp_rm32_imm32, immediate(constant, width)),
            None => (Code::Cmp_r32_rm32, Arg::Read(self.extended(second, true), width)),
        };
        self.emit(Effect::SetsFlags, form(code, width), [Arg::Read(first, width), second]);
    }

    /// A comparison of scalars, or `AnyLane`, as 0 or 1.
    pub(super) fn truth_of(&mut self, op: Op, args: &[Value]) -> VReg {
        let condition = self.test(op, args);
        let mut byte = self.set_if(condition);
        if op == Op::FCmp(FloatCond::Eq) {
            let is_ordered = self.set_if(Condition::ORDERED);
            byte = self.update(Code::And_r32_rm32, byte, Width::Dword, &[Arg::Read(is_ordered, Width::Dword)]);
        }
        self.compute(Code::Movzx_r32_rm8, Width::Dword, &[Arg::Read(byte, Width::Byte)])
    }

    fn set_if(&mut self, condition: Condition) -> VReg {
        let byte = self.new_register(INTEGER);
        self.emit(Effect::ReadsFlags, condition.in_family(Code::Seto_rm8, 1), [Arg::Write(byte, Width::Byte)]);
        byte
    }

    pub(super) fn conditional_move(&mut self, truth: Value, yes: Value, no: Value) -> VReg {
        let width = integer_width(self.values.ty(yes));
        let [yes, no] = [yes, no].map(|value| self.register(value));
        let condition = self.flags_of(truth);
        self.move_if(condition, yes, no, width)
    }

    fn move_if(&mut self, condition: Condition, yes: VReg, no: VReg, width: Width) -> VReg {
        let (code, new) = (form(condition.in_family(Code::Cmovo_r32_rm32, 3), width), self.new_register(INTEGER));
        self.emit(Effect::ReadsFlags, code, [Arg::Update { old: no, new, width }, Arg::Read(yes, width)]);
        new
    }
}
