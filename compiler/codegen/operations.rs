//! The pure operations, nearly one instruction for one.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData, types};

use super::{Emitter, clif_type};
use crate::lir::{Expr, IntCond, Op, Signature, Symbol, Type, Value};
use crate::target::Isa;

impl Emitter<'_> {
    pub(super) fn define(&mut self, value: Value) {
        let ty = self.values.ty(value);
        let emitted = match self.values.expr(value).expect("a `Let` has an expression") {
            Expr::Const(_) | Expr::Address(_) => return,
            // It was merged with a load.
            _ if self.emitted[value].is_some() => return,
            Expr::Apply(Op::Select, args, _) => self.choose(args[0], args[1], args[2]),
            Expr::Apply(op, args, _) if op.is_shift() => self.shift(*op, args[0], args[1]),
            Expr::Apply(op, args, _) => self.shortcut(*op, ty, args).unwrap_or_else(|| self.operation(*op, ty, args)),
            Expr::Splat(scalar) => self.splat(clif_type(ty), *scalar),
            Expr::Extract(vector, lane) => self.lane((*vector, *lane)),
            Expr::Lanes(lanes) => {
                self.permute(clif_type(ty), lanes).unwrap_or_else(|| self.build_vector(clif_type(ty), lanes))
            }
        };
        self.emitted[value] = emitted.into();
    }

    /// The pattern that Cranelift makes `sdot` or `usdot` of.
    fn add_quads(&mut self, op: Op, factors: &[Value], sum: clif::Value) -> clif::Value {
        let [a, b] = [factors[0], factors[1]].map(|factor| {
            let words = self.get(factor);
            self.reinterpret(words, types::I8X16)
        });
        let first = match op {
            Op::MulQuads => [self.at.ins().uwiden_low(a), self.at.ins().uwiden_high(a)],
            _ => [self.at.ins().swiden_low(a), self.at.ins().swiden_high(a)],
        };
        let second = [self.at.ins().swiden_low(b), self.at.ins().swiden_high(b)];
        let [low, high] = [0, 1].map(|half| {
            let products = self.at.ins().imul(first[half], second[half]);
            let (low, high) = (self.at.ins().swiden_low(products), self.at.ins().swiden_high(products));
            self.at.ins().iadd_pairwise(low, high)
        });
        let quads = self.at.ins().iadd_pairwise(low, high);
        self.at.ins().iadd(quads, sum)
    }

    /// A cheaper way, which an operand opens.
    fn shortcut(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<clif::Value> {
        let &[a, b] = args else { return None };
        match op {
            Op::Add => [(a, b), (b, a)].into_iter().find_map(|(sum, quads)| {
                let (op @ (Op::MulQuads | Op::MulSignedQuads), factors) = self.values.applied(quads)? else {
                    return None;
                };
                let sum = self.get(sum);
                Some(self.add_quads(op, factors, sum))
            }),
            Op::Mul => {
                let factor = self.values.bits(b).filter(|factor| factor.is_power_of_two())?;
                let (a, count) = (self.get(a), self.constant(types::I32, factor.ilog2().into()));
                Some(self.at.ins().ishl(a, count))
            }
            Op::FMin | Op::FMax if self.machine.target.isa == Isa::X86_64 => {
                let clamped = self.clamp(op, ty, a, b).or_else(|| self.clamp(op, ty, b, a));
                clamped.or_else(|| ty.is_vector().then(|| self.min_or_max(op, a, b)))
            }
            _ => None,
        }
    }

    fn operation(&mut self, op: Op, result: Type, operands: &[Value]) -> clif::Value {
        let (mut args, ty) = (self.get_all(operands), clif_type(result));
        let commutes = op.is_commutative() || matches!(op, Op::FAdd | Op::FMul | Op::Fma | Op::MulPairs);
        if commutes && self.is_better_swapped(operands[0], operands[1]) {
            args.swap(0, 1);
        }
        let (a, b) = (args[0], args[args.len().min(2) - 1]);
        let is_x86 = self.machine.target.isa == Isa::X86_64;
        let ins = self.at.ins();
        match op {
            Op::Add | Op::Offset => ins.iadd(a, b),
            Op::Sub => ins.isub(a, b),
            Op::Mul => ins.imul(a, b),
            Op::MulHighS => ins.smulhi(a, b),
            Op::MulHighU => ins.umulhi(a, b),
            Op::DivS => ins.sdiv(a, b),
            Op::DivU => ins.udiv(a, b),
            Op::RemS => ins.srem(a, b),
            Op::RemU => ins.urem(a, b),
            Op::And => ins.band(a, b),
            Op::Or => ins.bor(a, b),
            Op::Xor => ins.bxor(a, b),
            Op::MinS | Op::MinU | Op::MaxS | Op::MaxU if ty == types::I128 => {
                let less = ins.icmp(if op.is_signed() { IntCC::SignedLessThan } else { IntCC::UnsignedLessThan }, a, b);
                if matches!(op, Op::MinS | Op::MinU) { self.select(less, a, b) } else { self.select(less, b, a) }
            }
            Op::MinS => ins.smin(a, b),
            Op::MinU => ins.umin(a, b),
            Op::MaxS => ins.smax(a, b),
            Op::MaxU => ins.umax(a, b),
            Op::LeadingZeros => ins.clz(a),
            Op::TrailingZeros => ins.ctz(a),
            Op::CountOnes => ins.popcnt(a),
            Op::Cmp(cond) => ins.icmp(int_condition(cond), a, b),
            Op::FAdd => ins.fadd(a, b),
            Op::FSub => ins.fsub(a, b),
            Op::FMul => ins.fmul(a, b),
            Op::FDiv => ins.fdiv(a, b),
            Op::Fma => ins.fma(a, b, args[2]),
            Op::FNeg => ins.fneg(a),
            Op::FAbs => ins.fabs(a),
            Op::CopySign => ins.fcopysign(a, b),
            Op::FMin => ins.fmin(a, b),
            Op::FMax => ins.fmax(a, b),
            Op::Sqrt => ins.sqrt(a),
            Op::Floor => ins.floor(a),
            Op::Ceil => ins.ceil(a),
            Op::Trunc => ins.trunc(a),
            Op::RoundEven => ins.nearest(a),
            Op::FCmp(cond) => self.compare_floats(cond, a, b),
            Op::Math(function) => {
                let name = format!("{}{}", function.0, if self.values.ty(operands[0]) == Type::F32 { "f" } else { "" });
                let signature = Signature::new(operands.iter().map(|&operand| self.values.ty(operand)), [result]);
                self.call(Some(&Symbol::Import(name.into())), &signature, &args)[0]
            }

            Op::ZeroExtend | Op::SignExtend | Op::Narrow => self.resize(op, a, self.values.ty(operands[0]), result),
            Op::FloatToFloat if ty == types::F64 => ins.fpromote(ty, a),
            Op::FloatToFloat => ins.fdemote(ty, a),
            Op::SignedToFloat => ins.fcvt_from_sint(ty, a),
            Op::UnsignedToFloat => ins.fcvt_from_uint(ty, a),
            Op::FloatToSigned if is_x86 && ty == types::I32X4 => ins.x86_cvtt2dq(ty, a),
            // The plain conversions trap when out of range.
            Op::FloatToSigned => ins.fcvt_to_sint_sat(ty, a),
            Op::FloatToUnsigned => ins.fcvt_to_uint_sat(ty, a),
            Op::Bitcast | Op::Reinterpret => self.reinterpret(a, ty),
            Op::AnyLane => ins.vany_true(a),
            Op::Widen { signed: true, high: false } => ins.swiden_low(a),
            Op::Widen { signed: true, high: true } => ins.swiden_high(a),
            Op::Widen { signed: false, high: false } => ins.uwiden_low(a),
            Op::Widen { signed: false, high: true } => ins.uwiden_high(a),
            Op::Pack => ins.snarrow(a, b),
            Op::PromoteLow => ins.fvpromote_low(a),
            Op::DemoteLow => ins.fvdemote(a),
            // Cranelift makes one instruction of each of these patterns.
            Op::TruncateLow => {
                let (wide, zero) = (ins.x86_cvtt2dq(types::I64X2, a), self.constant(types::I64X2, 0));
                self.at.ins().snarrow(wide, zero)
            }
            Op::MulPairs => {
                let halves = [a, b].map(|operand| self.reinterpret(operand, types::I16X8));
                let [a, b] = halves.map(|half| [self.at.ins().swiden_low(half), self.at.ins().swiden_high(half)]);
                let [low, high] = [0, 1].map(|at| self.at.ins().imul(a[at], b[at]));
                self.at.ins().iadd_pairwise(low, high)
            }
            Op::MulQuads | Op::MulSignedQuads => {
                let zero = self.constant(ty, 0);
                self.add_quads(op, operands, zero)
            }
            Op::FirstLane | Op::FromHalf | Op::ToHalf | Op::MulHalves { .. } => {
                unreachable!("{op:?} is not legal for Cranelift")
            }
            Op::Select | Op::Shl | Op::ShrS | Op::ShrU => unreachable!("`define` deals with {op:?}"),
        }
    }

    /// A vector shifts by a splat, and Cranelift takes its scalar.
    fn shift(&mut self, op: Op, value: Value, count: Value) -> clif::Value {
        let count = if let Some(Expr::Splat(scalar)) = self.values.expr(count) { *scalar } else { count };
        let count = match self.values.bits(count) {
            Some(bits) => self.constant(types::I32, bits % 128),
            None => self.get(count),
        };
        let count = if self.type_of(count) == types::I128 { self.at.ins().ireduce(types::I64, count) } else { count };
        let value = self.get(value);
        match op {
            Op::Shl => self.at.ins().ishl(value, count),
            Op::ShrS => self.at.ins().sshr(value, count),
            _ => self.at.ins().ushr(value, count),
        }
    }

    fn resize(&mut self, op: Op, value: clif::Value, from: Type, to: Type) -> clif::Value {
        let ty = clif_type(to);
        let resized = match op {
            _ if self.type_of(value) == ty => value,
            Op::Narrow => self.at.ins().ireduce(ty, value),
            Op::SignExtend if from != Type::BOOL => self.at.ins().sextend(ty, value),
            _ => self.at.ins().uextend(ty, value),
        };
        match op {
            Op::Narrow if to == Type::BOOL => self.at.ins().band_imm_u(resized, 1),
            Op::SignExtend if from == Type::BOOL => self.at.ins().ineg(resized),
            _ => resized,
        }
    }

    pub(super) fn reinterpret(&mut self, value: clif::Value, ty: clif::Type) -> clif::Value {
        if self.type_of(value) == ty {
            return value;
        }
        self.at.ins().bitcast(ty, MemFlagsData::new().with_endianness(self.machine.isa().endianness()), value)
    }
}

fn int_condition(cond: IntCond) -> IntCC {
    match cond {
        IntCond::Eq => IntCC::Equal,
        IntCond::Ne => IntCC::NotEqual,
        IntCond::Lt => IntCC::SignedLessThan,
        IntCond::Le => IntCC::SignedLessThanOrEqual,
        IntCond::Gt => IntCC::SignedGreaterThan,
        IntCond::Ge => IntCC::SignedGreaterThanOrEqual,
        IntCond::Below => IntCC::UnsignedLessThan,
        IntCond::BelowEq => IntCC::UnsignedLessThanOrEqual,
        IntCond::Above => IntCC::UnsignedGreaterThan,
        IntCond::AboveEq => IntCC::UnsignedGreaterThanOrEqual,
    }
}
