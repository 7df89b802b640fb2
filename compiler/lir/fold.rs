//! What a builder makes of an operation instead of emitting it as it stands.

use super::evaluate::{evaluate, truncate};
use super::{Builder, IntCond, Op, Scalar, Type, Value, Values};

const MOST_OPERANDS: usize = 3;

impl Builder {
    pub(super) fn fold(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        let from = self.ty(args[0]);
        // After `legalize` a comparison of vectors gives a mask, which is not one or zero.
        let is_mask = matches!(op, Op::Cmp(_) | Op::FCmp(_)) && ty.scalar != Scalar::BOOL;
        if is_mask {
            return None;
        }
        if let Some(bits) = self.evaluated(op, ty, args) {
            return Some(self.constant(ty, bits));
        }
        match (op, args) {
            (Op::Select, &[condition, yes, no]) => self.fold_select(condition, yes, no),
            (Op::AnyLane, &[mask]) => self.fold_any_lane(mask),
            (_, &[value]) if op.is_conversion() => self.fold_conversion(op, value, from.scalar, ty.scalar),
            _ if from.scalar == Scalar::BOOL && !matches!(op, Op::And | Op::Or | Op::Xor) => {
                Some(self.on_bytes(op, args))
            }
            (Op::Cmp(cond), &[a, b]) => self.fold_comparison(cond, ty, a, b),
            (_, &[a, b]) if !from.scalar.is_float() => self.fold_integer(op, a, b),
            (Op::FMul | Op::FDiv, &[a, b]) if self.is_constant(b) => (b == self.like(b, 1)).then_some(a),
            _ => None,
        }
    }

    /// The bits of the result, if all operands are constants.
    fn evaluated(&self, op: Op, ty: Type, args: &[Value]) -> Option<u128> {
        let mut constants = [0; MOST_OPERANDS];
        for (bits, &arg) in constants.iter_mut().zip(args) {
            *bits = self.bits(arg)?;
        }
        evaluate(op, self.ty(args[0]).scalar, ty.scalar, constants.get(..args.len())?)
    }

    /// Later stages know `i1` only in logic, selects and conversions.
    fn on_bytes(&mut self, op: Op, args: &[Value]) -> Value {
        if matches!(op, Op::LeadingZeros | Op::TrailingZeros) {
            return self.not(args[0]);
        }
        let bytes: Values = args.iter().map(|&arg| self.resize(arg, Scalar::I8, op.is_signed())).collect();
        let result = self.apply(op, &bytes);
        self.resize(result, Scalar::BOOL, false)
    }

    /// The operand of `value`, if that is the result of `op` with a constant, and the constant.
    fn split_constant(&self, op: Op, value: Value) -> Option<(Value, Value)> {
        match self.applied(value)? {
            (inner, &[operand, constant]) if inner == op && self.bits(constant).is_some() => Some((operand, constant)),
            _ => None,
        }
    }

    fn negation_of(&self, value: Value) -> Option<Value> {
        let (operand, constant) = self.split_constant(Op::Xor, value)?;
        (self.signed(constant) == Some(-1)).then_some(operand)
    }

    fn fold_select(&mut self, condition: Value, yes: Value, no: Value) -> Option<Value> {
        if yes == no {
            return Some(yes);
        }
        if let Some(bits) = self.bits(condition) {
            return Some(if bits == 0 { no } else { yes });
        }
        if let Some(opposite) = self.negation_of(condition) {
            return Some(self.select(opposite, no, yes));
        }
        if let Some((Op::Select, &[inner, chosen, _])) = self.applied(yes)
            && inner == condition
        {
            return Some(self.select(condition, chosen, no));
        }
        let (Op::Cmp(cond), &[a, b]) = self.applied(condition)? else { return None };
        let cond = if (a, b) == (yes, no) { cond } else { Some(cond.swapped()).filter(|_| (b, a) == (yes, no))? };
        let op = match cond {
            IntCond::Eq => return Some(no),
            IntCond::Ne => return Some(yes),
            _ if self.ty(condition).scalar != Scalar::BOOL => return None,
            IntCond::Lt | IntCond::Le => Op::MinS,
            IntCond::Gt | IntCond::Ge => Op::MaxS,
            IntCond::Below | IntCond::BelowEq => Op::MinU,
            IntCond::Above | IntCond::AboveEq => Op::MaxU,
        };
        Some(self.apply(op, &[yes, no]))
    }

    fn fold_any_lane(&mut self, mask: Value) -> Option<Value> {
        if self.is_constant(mask) {
            let any = self.scalars(mask).iter().any(|&lane| self.bits(lane) != Some(0));
            return Some(self.bool(any));
        }
        Some(mask).filter(|&mask| self.ty(mask) == Type::BOOL)
    }

    fn fold_conversion(&mut self, op: Op, value: Value, from: Scalar, to: Scalar) -> Option<Value> {
        use Op::*;
        let inner = self.applied(value).map(|(op, args)| (op, args[0]));
        Some(match (op, inner) {
            _ if from == to => value,
            // Later stages convert between floats and integers of 32 bits or more.
            (SignedToFloat | UnsignedToFloat, _) if from.bits() < 32 => {
                let wide = self.resize(value, Scalar::I32, op == SignedToFloat);
                self.convert(SignedToFloat, wide, to)
            }
            (FloatToSigned | FloatToUnsigned, _) if to.bits() < 32 => {
                let wide = self.convert(FloatToSigned, value, Scalar::I32);
                self.convert(Narrow, wide, to)
            }
            (Narrow, Some((extend @ (ZeroExtend | SignExtend), source))) => {
                self.resize(source, to, extend == SignExtend)
            }
            (Narrow, Some((Add | Sub | Mul, _))) if to == Scalar::I32 && self.is_made_of_words(value, 4) => {
                let (op, &[a, b]) = self.applied(value)? else { return None };
                let narrowed = [a, b].map(|operand| self.convert(Narrow, operand, to));
                self.apply(op, &narrowed)
            }
            // Most targets extend with zeros for free.
            (SignExtend, Some((And | ShrU, _))) if self.has_clear_sign(value) => self.convert(ZeroExtend, value, to),
            (SignExtend | ZeroExtend, Some((ZeroExtend, source))) => self.convert(ZeroExtend, source, to),
            (SignExtend | Narrow | Bitcast, Some((same, source))) if same == op => self.convert(op, source, to),
            _ => return None,
        })
    }

    /// Whether sums and products lead to `value` from constants and extended integers, so that its low bits need no more.
    fn is_made_of_words(&self, value: Value, depth: u32) -> bool {
        match self.applied(value) {
            Some((Op::ZeroExtend | Op::SignExtend, _)) => true,
            Some((Op::Add | Op::Sub | Op::Mul, args)) => {
                depth > 0 && args.iter().all(|&arg| self.is_made_of_words(arg, depth - 1))
            }
            _ => self.bits(value).is_some(),
        }
    }

    fn has_clear_sign(&self, value: Value) -> bool {
        let constant = |op| self.split_constant(op, value).and_then(|(_, constant)| self.signed(constant));
        let shifts = 1..i64::from(self.ty(value).scalar.bits());
        constant(Op::And).is_some_and(|mask| mask >= 0) || constant(Op::ShrU).is_some_and(|by| shifts.contains(&by))
    }

    fn fold_comparison(&mut self, cond: IntCond, ty: Type, a: Value, b: Value) -> Option<Value> {
        if a == b {
            return evaluate(Op::Cmp(cond), Scalar::I8, ty.scalar, &[0, 0]).map(|bits| self.constant(ty, bits));
        }
        if ty.is_vector() && self.is_constant(a) && self.is_constant(b) {
            let pairs = self.scalars(a).into_iter().zip(self.scalars(b));
            let lanes: Values = pairs.map(|(a, b)| self.cmp(cond, a, b)).collect();
            return Some(self.vector(&lanes));
        }
        (self.is_constant(a) && !self.is_constant(b)).then(|| self.cmp(cond.swapped(), b, a))
    }

    fn fold_integer(&mut self, op: Op, a: Value, b: Value) -> Option<Value> {
        use Op::*;
        // Constants go right, and otherwise older values go left.
        if op.is_commutative() && (self.is_constant(a), a) > (self.is_constant(b), b) {
            return Some(self.apply(op, &[b, a]));
        }
        // A step of a CRC or of a shift register, whose chain is shorter with a conditional move.
        if op == And
            && !self.ty(a).is_vector()
            && let Some((Sub, &[zero, bit])) = self.applied(a)
            && self.bits(zero) == Some(0)
            && self.split_constant(And, bit).is_some_and(|(_, mask)| self.bits(mask) == Some(1))
        {
            let is_set = self.cmp(IntCond::Ne, bit, zero);
            return Some(self.select(is_set, b, zero));
        }
        let Some(constant) = self.bits(b) else {
            return match op {
                Sub | Xor if a == b => Some(self.like(a, 0)),
                And | Or | MinS | MinU | MaxS | MaxU if a == b => Some(a),
                _ => None,
            };
        };
        let all_ones = constant == truncate(u128::MAX, self.ty(b).scalar.bits());
        Some(match (op, constant) {
            (Add | Sub | Or | Xor | Shl | ShrS | ShrU | Offset, 0) | (Mul | DivS | DivU, 1) => a,
            (Mul | And | MulHighS | MulHighU, 0) => b,
            (RemS | RemU | MulHighU, 1) => self.like(a, 0),
            (And, _) if all_ones => a,
            (Or, _) if all_ones => b,
            (Sub, _) => {
                let negated = self.neg(b);
                self.add(a, negated)
            }
            (Xor, _) if all_ones && let Some((Cmp(cond), &[x, y])) = self.applied(a) => {
                self.apply_as(Cmp(cond.negated()), self.ty(a), &[x, y])
            }
            (Add | Mul | And | Or | Xor | Offset, _) => {
                let (operand, earlier) = self.split_constant(op, a)?;
                let merged = self.apply(op, &[earlier, b]);
                self.apply(op, &[operand, merged])
            }
            _ => return None,
        })
    }
}
