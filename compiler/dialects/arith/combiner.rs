//! The ways in which atomic updates and reductions combine two numbers.

use crate::ir::Type;
use crate::lir::{self, Builder, Op, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Combiner {
    Plain(Op),
    /// `FMin` or `FMax`, where a NaN loses to a number.
    OfNumbers(Op),
    /// The second replaces the first.
    Assign,
}

/// arith's kinds of atomic update, in the order of their numbers.
pub const KIND_NAMES: &[&str] = &[
    "addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf", "minnumf", "mins", "minu",
    "mulf", "muli", "ori", "xori", "maxf", "minf",
];

impl Combiner {
    /// The combiner of each of `KIND_NAMES`.
    pub const KINDS: [Self; 18] = {
        use Combiner::*;
        use Op::*;
        [
            Plain(FAdd),
            Plain(Add),
            Plain(And),
            Assign,
            Plain(FMax),
            OfNumbers(FMax),
            Plain(MaxS),
            Plain(MaxU),
            Plain(FMin),
            OfNumbers(FMin),
            Plain(MinS),
            Plain(MinU),
            Plain(FMul),
            Plain(Mul),
            Plain(Or),
            Plain(Xor),
            Plain(FMax),
            Plain(FMin),
        ]
    };

    /// That of an op such as `arith.maxsi`.
    pub fn of_op(name: &str) -> Option<Self> {
        let verb = name.strip_prefix("arith.")?;
        let is_named = |kind: &&str| verb == *kind || verb.strip_suffix('i') == Some(kind);
        KIND_NAMES.iter().position(is_named).map(|number| Self::KINDS[number])
    }

    /// As `identity`, but it leaves the sign of a zero alone too.
    pub fn neutral(self, b: &mut Builder, ty: lir::Type) -> Value {
        if self == Self::Plain(Op::FAdd) { b.float(ty, -0.0) } else { self.identity(b, ty) }
    }

    /// Whether it combines numbers of type `ty`.
    pub fn accepts(self, ty: &Type) -> bool {
        match self {
            Self::Assign => true,
            Self::OfNumbers(_) | Self::Plain(Op::FAdd | Op::FMul | Op::FMin | Op::FMax) => ty.is_float(),
            Self::Plain(_) => ty.is_int() || *ty == Type::Index,
        }
    }

    pub fn combine(self, b: &mut Builder, x: Value, y: Value) -> Value {
        match self {
            Self::Plain(op) => b.apply(op, &[x, y]),
            Self::OfNumbers(op) => b.extreme_number(op, x, y),
            Self::Assign => y,
        }
    }

    /// The value that a reduction starts from.
    pub fn identity(self, b: &mut Builder, ty: lir::Type) -> Value {
        let sign = 1 << (ty.scalar.bits() - 1);
        match self {
            Self::OfNumbers(op) if ty.scalar.small_float().is_some_and(|format| !format.has_room_for(f64::NAN)) => {
                Self::Plain(op).identity(b, ty)
            }
            Self::OfNumbers(_) => b.float(ty, f64::NAN),
            Self::Plain(Op::FMin) => b.float(ty, ty.scalar.float_format().highest()),
            Self::Plain(Op::FMax) => b.float(ty, ty.scalar.float_format().lowest()),
            Self::Plain(Op::Mul | Op::FMul) => b.number(ty, 1),
            Self::Plain(Op::And | Op::MinU) => b.number(ty, -1),
            Self::Plain(Op::MinS) => b.constant(ty, sign - 1),
            Self::Plain(Op::MaxS) => b.constant(ty, sign),
            _ => b.zero(ty),
        }
    }
}
