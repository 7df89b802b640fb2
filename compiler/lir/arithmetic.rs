//! Constants and arithmetic, as a builder offers them. All of it works on vectors too.

use super::evaluate::truncate;
use super::{Builder, Expr, FloatCond, IntCond, MathFn, Op, Relax, Scalar, Type, Value, Values};

impl Builder {
    /// The constant with these bits in every lane.
    pub fn constant(&mut self, ty: Type, bits: u128) -> Value {
        let lane = self.intern(ty.scalar.into(), Expr::Const(truncate(bits, ty.scalar.bits())));
        self.splat(lane, ty.lanes())
    }

    /// A small integer, in an integer or a float type.
    pub fn number(&mut self, ty: Type, value: i64) -> Value {
        if ty.scalar.is_float() { self.float(ty, value as f64) } else { self.constant(ty, value as u128) }
    }

    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        self.constant(ty, ty.scalar.float_format().encode(value))
    }

    /// `number`, in the type of `model`.
    pub fn like(&mut self, model: Value, value: i64) -> Value {
        self.number(self.ty(model), value)
    }

    pub fn i64(&mut self, value: i64) -> Value {
        self.number(Type::I64, value)
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(Type::BOOL, value.into())
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.constant(ty, 0)
    }

    /// `op` with a result of type `ty`.
    pub fn apply_as(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.fold(op, ty, args).unwrap_or_else(|| {
            let can_relax = matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::Fma | Op::Math(_));
            let relax = if can_relax { self.relax } else { Relax::default() };
            self.intern(ty, Expr::Apply(op, Values::from_slice(args), relax))
        })
    }

    /// Any `op` whose operands imply its type.
    pub fn apply(&mut self, op: Op, args: &[Value]) -> Value {
        let ty = match op {
            Op::Cmp(_) | Op::FCmp(_) => self.ty(args[0]).with_scalar(Scalar::BOOL),
            Op::Select => self.ty(args[1]),
            Op::AnyLane => Type::BOOL,
            _ => self.ty(args[0]),
        };
        self.apply_as(op, ty, args)
    }

    /// `op` with a small constant as its second operand.
    pub fn with(&mut self, op: Op, a: Value, b: i64) -> Value {
        if matches!((op, b), (Op::Add, 0) | (Op::Mul, 1)) {
            return a;
        }
        let b = self.like(a, b);
        self.apply(op, &[a, b])
    }

    pub fn convert(&mut self, op: Op, value: Value, to: Scalar) -> Value {
        let from = self.ty(value);
        if from.scalar == to { value } else { self.apply_as(op, from.with_scalar(to), &[value]) }
    }

    /// An integer at another width.
    pub fn resize(&mut self, value: Value, to: Scalar, signed: bool) -> Value {
        let op = match to.bits() > self.ty(value).scalar.bits() {
            true if signed => Op::SignExtend,
            true => Op::ZeroExtend,
            false => Op::Narrow,
        };
        self.convert(op, value, to)
    }

    /// The bits of each lane, as an integer.
    pub fn bits_of(&mut self, value: Value) -> Value {
        self.convert(Op::Bitcast, value, self.ty(value).as_int().scalar)
    }

    fn either(&mut self, int: Op, float: Op, a: Value, b: Value) -> Value {
        self.apply(if self.ty(a).scalar.is_float() { float } else { int }, &[a, b])
    }

    /// Of integers or of floats, as are `sub` and `mul`.
    pub fn add(&mut self, a: Value, b: Value) -> Value {
        self.either(Op::Add, Op::FAdd, a, b)
    }

    pub fn sub(&mut self, a: Value, b: Value) -> Value {
        self.either(Op::Sub, Op::FSub, a, b)
    }

    pub fn mul(&mut self, a: Value, b: Value) -> Value {
        self.either(Op::Mul, Op::FMul, a, b)
    }

    pub fn neg(&mut self, value: Value) -> Value {
        if self.ty(value).scalar.is_float() {
            return self.apply(Op::FNeg, &[value]);
        }
        let zero = self.like(value, 0);
        self.sub(zero, value)
    }

    pub fn abs(&mut self, value: Value) -> Value {
        if self.ty(value).scalar.is_float() {
            return self.apply(Op::FAbs, &[value]);
        }
        let negated = self.neg(value);
        self.apply(Op::MaxS, &[value, negated])
    }

    pub fn and(&mut self, a: Value, b: Value) -> Value {
        self.apply(Op::And, &[a, b])
    }

    pub fn or(&mut self, a: Value, b: Value) -> Value {
        self.apply(Op::Or, &[a, b])
    }

    pub fn not(&mut self, value: Value) -> Value {
        self.with(Op::Xor, value, -1)
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.apply(Op::Select, &[condition, yes, no])
    }

    pub fn cmp(&mut self, cond: IntCond, a: Value, b: Value) -> Value {
        self.apply(Op::Cmp(cond), &[a, b])
    }

    pub fn fcmp(&mut self, cond: FloatCond, a: Value, b: Value) -> Value {
        self.apply(Op::FCmp(cond), &[a, b])
    }

    pub fn is_nan(&mut self, value: Value) -> Value {
        let ordered = self.fcmp(FloatCond::Eq, value, value);
        self.not(ordered)
    }

    /// `FMin` or `FMax`, but a NaN loses to a number.
    pub fn extreme_number(&mut self, op: Op, a: Value, b: Value) -> Value {
        let [a_ordered, b_ordered] = [a, b].map(|value| self.fcmp(FloatCond::Eq, value, value));
        let (a, b) = (self.select(a_ordered, a, b), self.select(b_ordered, b, a));
        self.apply(op, &[a, b])
    }

    pub fn math(&mut self, name: &'static &'static str, args: &[Value]) -> Value {
        self.apply(Op::Math(MathFn(name)), args)
    }

    pub fn offset(&mut self, pointer: Value, bytes: Value) -> Value {
        self.apply(Op::Offset, &[pointer, bytes])
    }

    /// Rounds a signed quotient down, or else `up`.
    pub fn rounded_quotient(&mut self, a: Value, b: Value, up: bool) -> Value {
        if let Some(divisor) = self.signed(b).filter(|&divisor| !up && divisor > 0 && divisor.count_ones() == 1) {
            return self.with(Op::ShrS, a, divisor.ilog2().into());
        }
        let quotient = self.apply(Op::DivS, &[a, b]);
        let product = self.mul(quotient, b);
        let inexact = self.cmp(IntCond::Ne, product, a);
        let signs = self.apply(Op::Xor, &[a, b]);
        let cut_towards = self.with(Op::Cmp(if up { IntCond::Ge } else { IntCond::Lt }), signs, 0);
        let adjust = self.and(inexact, cut_towards);
        let adjusted = self.with(Op::Add, quotient, if up { 1 } else { -1 });
        self.select(adjust, adjusted, quotient)
    }

    /// `a` modulo a positive `b`, never negative.
    pub fn modulo(&mut self, a: Value, b: Value) -> Value {
        if let Some(divisor) = self.signed(b).filter(|&divisor| divisor > 0 && divisor.count_ones() == 1) {
            return self.with(Op::And, a, divisor - 1);
        }
        let remainder = self.apply(Op::RemS, &[a, b]);
        let (negative, raised) = (self.with(Op::Cmp(IntCond::Lt), remainder, 0), self.add(remainder, b));
        self.select(negative, raised, remainder)
    }

    /// `value` rounded up to a multiple of `align`, a power of two.
    pub fn align_up(&mut self, value: Value, align: u32) -> Value {
        let raised = self.with(Op::Add, value, i64::from(align) - 1);
        self.with(Op::And, raised, -i64::from(align))
    }
}
