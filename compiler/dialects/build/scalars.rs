//! Arithmetic on single numbers. The op is chosen by the type: `i1` and `ui32` are unsigned, and `i32` is signed.

use crate::ir::{AffineOp, Attr, Builder, Origin, Type, ValueId};

/// A value, or a number that takes the type of the value beside it.
pub(crate) trait Operand: Copy {
    fn like(self, b: &mut Builder<'_, '_>, other: ValueId) -> ValueId;
}

impl Operand for ValueId {
    fn like(self, _: &mut Builder<'_, '_>, _: ValueId) -> ValueId {
        self
    }
}

impl Operand for i64 {
    fn like(self, b: &mut Builder<'_, '_>, other: ValueId) -> ValueId {
        b.integer(self.into(), &b.ty(other).clone())
    }
}

impl Operand for f64 {
    fn like(self, b: &mut Builder<'_, '_>, other: ValueId) -> ValueId {
        b.float(self, &b.ty(other).clone())
    }
}

/// The ops for floats, signed integers, unsigned integers and complex numbers.
type ByKind = [&'static str; 4];

/// Constants and conversions.
impl Builder<'_, '_> {
    /// `value` in any type of number. An integer type takes its low bits.
    pub fn integer(&mut self, value: i128, ty: &Type) -> ValueId {
        match ty {
            Type::Index => self.constant(Attr::Int(value, Type::Index)),
            Type::Int(int) => {
                let spare = i128::BITS - int.bits.clamp(1, i128::BITS);
                let value = if int.bits == 1 { value & 1 } else { value << spare >> spare };
                let signless = self.constant(Attr::Int(value, Type::int(int.bits)));
                self.with_signedness(signless, ty)
            }
            _ => self.float(value as f64, ty),
        }
    }

    /// The nearest to `value` in a float or complex type.
    pub fn float(&mut self, value: f64, ty: &Type) -> ValueId {
        match ty {
            Type::Float(format) => self.constant(Attr::Float(format.encode(value) as u64, ty.clone())),
            Type::Complex(part) => {
                let parts = [self.float(value, part), self.float(0.0, part)];
                self.compute("complex.create", &parts, [], ty.clone())
            }
            // Lowering refuses the type.
            _ => self.constant(Attr::Float(0, ty.clone())),
        }
    }

    /// The value of an integer constant.
    pub fn known(&self, value: ValueId) -> Option<i64> {
        let Origin::Result(op) = self.module.values[value].origin else { return None };
        Some(self.op(op)).filter(|op| op.name() == "arith.constant")?.attr("value")?.as_int()
    }

    /// Adds an op that takes `value` to another type.
    pub fn cast(&mut self, name: &'static str, value: ValueId, to: &Type) -> ValueId {
        if self.ty(value) == to { value } else { self.compute(name, &[value], [], to.clone()) }
    }

    /// The same bits as an integer of type `to`.
    pub fn with_signedness(&mut self, value: ValueId, to: &Type) -> ValueId {
        self.cast("builtin.unrealized_conversion_cast", value, to)
    }

    /// The value as arith takes it.
    pub fn signless(&mut self, value: ValueId) -> ValueId {
        if let Type::Int(int) = *self.ty(value) { self.with_signedness(value, &Type::int(int.bits)) } else { value }
    }

    pub fn is_unsigned(&self, value: ValueId) -> bool {
        self.ty(value).is_unsigned() || *self.ty(value) == Type::I1
    }

    /// An integer or an index in another such type, extended by its own signedness or else truncated.
    pub fn resize(&mut self, value: ValueId, to: &Type) -> ValueId {
        let (from, unsigned) = (self.ty(value).bits(), self.is_unsigned(value));
        if let Some(number) = self.known(value).filter(|_| self.ty(value) != to) {
            return self.integer(number.into(), to);
        }
        let name = match from.zip(to.bits()) {
            None if unsigned => "arith.index_castui",
            None => "arith.index_cast",
            Some((from, to)) if from > to => "arith.trunci",
            _ if unsigned => "arith.extui",
            _ => "arith.extsi",
        };
        let value = self.signless(value);
        let resized = self.cast(name, value, &to.bits().map_or(Type::Index, Type::int));
        self.with_signedness(resized, to)
    }
}

/// Operations.
impl Builder<'_, '_> {
    /// Adds an op whose result has the type of its last operand.
    pub fn apply(&mut self, name: &'static str, operands: &[ValueId]) -> ValueId {
        let ty = self.ty(operands[operands.len() - 1]).clone();
        let operands: Vec<_> = operands.iter().map(|&operand| self.signless(operand)).collect();
        let result = self.compute(name, &operands, [], self.ty(operands[operands.len() - 1]).clone());
        self.with_signedness(result, &ty)
    }

    fn binary(&mut self, [float, signed, unsigned, complex]: ByKind, x: ValueId, y: impl Operand) -> ValueId {
        let y = y.like(self, x);
        let name = match self.ty(x) {
            Type::Complex(_) => complex,
            ty if ty.is_float() => float,
            _ if self.is_unsigned(x) => unsigned,
            _ => signed,
        };
        self.folded(name, x, y).unwrap_or_else(|| self.apply(name, &[x, y]))
    }

    fn folded(&mut self, name: &str, x: ValueId, y: ValueId) -> Option<ValueId> {
        match (name, self.ty(x), self.known(x), self.known(y)) {
            ("arith.andi", &Type::I1, Some(0), _) | ("arith.andi", &Type::I1, _, Some(1)) => return Some(x),
            ("arith.andi", &Type::I1, Some(1), _) | ("arith.andi", &Type::I1, _, Some(0)) => return Some(y),
            ("arith.ori", &Type::I1, Some(1), _) | ("arith.ori", &Type::I1, _, Some(0)) => return Some(x),
            ("arith.ori", &Type::I1, Some(0), _) | ("arith.ori", &Type::I1, _, Some(1)) => return Some(y),
            (_, Type::Index, ..) => {}
            _ => return None,
        }
        let number = match (name, self.known(x), self.known(y)) {
            ("arith.addi" | "arith.subi", _, Some(0))
            | ("arith.muli" | "arith.divsi" | "arith.ceildivsi", _, Some(1)) => return Some(x),
            ("arith.addi", Some(0), _) | ("arith.muli", Some(1), _) => return Some(y),
            ("arith.muli", Some(0), _) | ("arith.muli", _, Some(0)) => Some(0),
            ("arith.addi", x, y) => x?.checked_add(y?),
            ("arith.subi", x, y) => x?.checked_sub(y?),
            ("arith.muli", x, y) => x?.checked_mul(y?),
            ("arith.divsi", x, y) => x?.checked_div(y?),
            ("arith.remsi", x, y) => x?.checked_rem(y?),
            ("arith.ceildivsi", x, y) => AffineOp::CeilDiv.apply(x?, y?),
            ("arith.minsi", x, y) => Some(x?.min(y?)),
            ("arith.maxsi", x, y) => Some(x?.max(y?)),
            _ => None,
        };
        Some(self.index(number?))
    }

    pub fn plus(&mut self, x: ValueId, y: impl Operand) -> ValueId {
        self.binary(["arith.addf", "arith.addi", "arith.addi", "complex.add"], x, y)
    }

    pub fn minus(&mut self, x: ValueId, y: impl Operand) -> ValueId {
        self.binary(["arith.subf", "arith.subi", "arith.subi", "complex.sub"], x, y)
    }

    pub fn times(&mut self, x: ValueId, y: impl Operand) -> ValueId {
        self.binary(["arith.mulf", "arith.muli", "arith.muli", "complex.mul"], x, y)
    }

    pub fn over(&mut self, x: ValueId, y: impl Operand) -> ValueId {
        self.binary(["arith.divf", "arith.divsi", "arith.divui", "complex.div"], x, y)
    }

    /// The quotient of integers, rounded up.
    pub fn ceil_over(&mut self, x: ValueId, y: impl Operand) -> ValueId {
        self.binary(["", "arith.ceildivsi", "arith.ceildivui", ""], x, y)
    }

    /// It has the sign of `x`.
    pub fn remainder(&mut self, x: ValueId, y: impl Operand) -> ValueId {
        self.binary(["arith.remf", "arith.remsi", "arith.remui", ""], x, y)
    }

    pub fn min(&mut self, x: ValueId, y: impl Operand) -> ValueId {
        self.binary(["arith.minimumf", "arith.minsi", "arith.minui", ""], x, y)
    }

    pub fn max(&mut self, x: ValueId, y: impl Operand) -> ValueId {
        self.binary(["arith.maximumf", "arith.maxsi", "arith.maxui", ""], x, y)
    }

    pub fn and(&mut self, x: ValueId, y: impl Operand) -> ValueId {
        self.binary(["arith.andi"; 4], x, y)
    }

    pub fn or(&mut self, x: ValueId, y: impl Operand) -> ValueId {
        self.binary(["arith.ori"; 4], x, y)
    }

    pub fn xor(&mut self, x: ValueId, y: impl Operand) -> ValueId {
        self.binary(["arith.xori"; 4], x, y)
    }

    pub fn not(&mut self, x: ValueId) -> ValueId {
        self.xor(x, -1)
    }

    pub fn shift_left(&mut self, x: ValueId, y: impl Operand) -> ValueId {
        self.binary(["arith.shli"; 4], x, y)
    }

    /// Zeros come in at the top.
    pub fn shift_right(&mut self, x: ValueId, y: impl Operand) -> ValueId {
        self.binary(["arith.shrui"; 4], x, y)
    }

    /// `relation` is `eq`, `ne`, `lt`, `le`, `gt` or `ge`. Only `ne` holds of a NaN.
    pub fn compare(&mut self, relation: &str, x: ValueId, y: impl Operand) -> ValueId {
        let y = y.like(self, x);
        if let (Type::Index, Some(x), Some(y)) = (self.ty(x), self.known(x), self.known(y)) {
            let holding: &[_] = if x < y {
                &["lt", "le", "ne"]
            } else if x > y {
                &["gt", "ge", "ne"]
            } else {
                &["eq", "le", "ge"]
            };
            return self.integer(holding.contains(&relation).into(), &Type::I1);
        }
        let (name, prefix) = match relation {
            "ne" if self.ty(x).is_float() => ("arith.cmpf", "u"),
            _ if self.ty(x).is_float() => ("arith.cmpf", "o"),
            "eq" | "ne" => ("arith.cmpi", ""),
            _ if self.is_unsigned(x) => ("arith.cmpi", "u"),
            _ => ("arith.cmpi", "s"),
        };
        let operands = [self.signless(x), self.signless(y)];
        self.compute(name, &operands, [("predicate", Attr::string(&format!("{prefix}{relation}")))], Type::I1)
    }

    pub fn select(&mut self, condition: ValueId, yes: impl Operand, no: ValueId) -> ValueId {
        let yes = yes.like(self, no);
        match self.known(condition) {
            Some(truth) => {
                if truth == 0 {
                    no
                } else {
                    yes
                }
            }
            None => self.compute("arith.select", &[condition, yes, no], [], self.ty(no).clone()),
        }
    }
}
