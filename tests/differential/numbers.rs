//! Arithmetic and conversions, with operands kept clear of what is undefined.

use crate::program::{Program, Value};
use crate::types::{BOOL, Element};

impl Program {
    pub fn arithmetic(&mut self) -> Value {
        let a = self.any_value();
        let b = self.value(&a.ty);
        match self.rng.u8(..8) {
            0 | 1 => {
                let to = if self.rng.u8(..4) == 0 { Element::random(&mut self.rng) } else { self.element() };
                self.convert(&a, to)
            }
            2 => self.choice(&a, &b),
            _ if a.ty.element.is_float() => self.float_op(&a, &b),
            _ => self.integer_op(&a, &b),
        }
    }

    fn choice(&mut self, a: &Value, b: &Value) -> Value {
        let predicate = self.word(match a.ty.element.is_float() {
            true => "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno",
            false => "eq ne slt sle sgt sge ult ule ugt uge",
        });
        let (holds, other) = (self.compare(predicate, a, b), a.ty.with(self.element()));
        match self.rng.u8(..3) {
            0 => holds,
            1 => self.select(&holds, a, b),
            _ => {
                let (yes, no) = (self.value(&other), self.value(&other));
                self.select(&holds, &yes, &no)
            }
        }
    }

    fn integer_op(&mut self, a: &Value, b: &Value) -> Value {
        let (ty, bits) = (&a.ty, a.ty.element.bits());
        // Upstream lowers some ops for no other types.
        let is_plain = ty.element != Element::Index && ty.shape.len() < 2;
        let (ops, second) = match self.rng.u8(..9) {
            // It rounds down by adding a -1 of only 64 bits.
            0 | 1 if bits > 64 && self.for_upstream => ("divsi divui remsi remui ceildivsi ceildivui", self.divisor(b)),
            0 | 1 if bits > 2 => ("divsi divui remsi remui ceildivsi ceildivui floordivsi", self.divisor(b)),
            2 if bits > 2 => {
                let (distance, width) = (self.rng.u32(..bits), self.splat(ty, bits));
                let any =
                    if self.rng.bool() { self.splat(ty, distance) } else { self.apply("arith.remui", &[b, &width]) };
                ("shli shrsi shrui", any)
            }
            3 if is_plain => {
                let op = self.word("math.absi math.ctlz math.cttz math.ctpop");
                return self.apply(op, &[a]);
            }
            4 if is_plain => return self.second_result(a, b),
            _ => ("addi addi subi muli andi ori xori minsi minui maxsi maxui", b.clone()),
        };
        let op = format!("arith.{}", self.word(ops));
        self.apply(&op, &[a, &second])
    }

    /// `value`, but neither 0 nor -1.
    fn divisor(&mut self, value: &Value) -> Value {
        let [one, two] = [1, 2].map(|number| self.splat(&value.ty, number));
        let raised = self.apply("arith.addi", &[value, &one]);
        let is_unsafe = self.compare("ult", &raised, &two);
        self.select(&is_unsafe, &one, value)
    }

    fn second_result(&mut self, a: &Value, b: &Value) -> Value {
        let (op, name, carry) = (self.word("addui mulsi mului"), self.name(), a.ty.with(BOOL));
        let (types, ty) =
            if op == "addui" { (format!("{}, {carry}", a.ty), carry) } else { (a.ty.to_string(), a.ty.clone()) };
        self.line(format_args!("{name}:2 = arith.{op}_extended {a}, {b} : {types}"));
        Value { name: name + "#1", ty }
    }

    fn float_op(&mut self, a: &Value, b: &Value) -> Value {
        match self.rng.u8(..12) {
            0..3 => {
                let op = self
                    .word("arith.negf math.absf math.sqrt math.floor math.ceil math.trunc math.round math.roundeven");
                self.apply(op, &[a])
            }
            3 => {
                let sign = self.with_one_nan(b);
                self.apply("math.copysign", &[a, &sign])
            }
            // Either zero may come of two, and adding a zero makes it the positive one.
            4 => {
                let op = self.word("arith.minnumf arith.maxnumf");
                let (extreme, zero) = (self.apply(op, &[a, b]), self.splat(&a.ty, "0.0"));
                self.apply("arith.addf", &[&extreme, &zero])
            }
            // Upstream rounds a half twice.
            5 if a.ty.element.bits() > 16 => {
                let c = self.value(&a.ty);
                self.apply("math.fma", &[a, b, &c])
            }
            _ => {
                let op = format!("arith.{}", self.word("addf addf subf mulf mulf divf remf minimumf maximumf"));
                self.apply(&op, &[a, b])
            }
        }
    }

    /// The sign and payload of a NaN differ between targets.
    fn with_one_nan(&mut self, value: &Value) -> Value {
        let nan = self.splat(&value.ty, format_args!("{:#X}", value.ty.element.infinity_and_nan()[1]));
        let is_nan = self.compare("uno", value, value);
        self.select(&is_nan, &nan, value)
    }

    pub fn bits_of(&mut self, float: &Value) -> Value {
        let float = self.with_one_nan(float);
        self.cast("bitcast", &float, Element::Int(float.ty.element.bits()))
    }

    pub fn convert(&mut self, value: &Value, to: Element) -> Value {
        use Element::*;
        let from = value.ty.element;
        let ops = match (from, to) {
            _ if from == to => return value.clone(),
            (Index, Int(_)) | (Int(_), Index) => "index_cast index_castui",
            (Int(_), Int(_)) if from.bits() < to.bits() => "extsi extui",
            (Int(_), Int(_)) => "trunci",
            (Float(..), Float(..)) if from.bits() < to.bits() => "extf",
            (Float(..), Float(..)) if from.bits() > to.bits() => "truncf",
            (Float(..), Int(bits)) if bits == from.bits() && self.rng.bool() => return self.bits_of(value),
            (Float(..), Int(_)) => return self.float_to_int(value, to),
            (Int(bits), Float(..)) if bits == to.bits() && self.rng.bool() => {
                let float = self.cast("bitcast", value, to);
                return self.with_one_nan(&float);
            }
            (Int(_), Float(..)) => "sitofp uitofp",
            _ => {
                let between = self.convert(value, Int(32));
                return self.convert(&between, to);
            }
        };
        let op = self.word(ops);
        self.cast(op, value, to)
    }

    /// What is out of range becomes zero first.
    fn float_to_int(&mut self, value: &Value, to: Element) -> Value {
        let (signed, size) = (self.rng.bool(), self.apply("math.absf", &[value]));
        let limit = self.splat(&value.ty, format_args!("{:.1}", 2_f64.powi(to.bits() as i32 - i32::from(signed))));
        let (fits, zero) = (self.compare("olt", &size, &limit), self.splat(&value.ty, "0.0"));
        let safe = self.select(&fits, if signed { value } else { &size }, &zero);
        self.cast(if signed { "fptosi" } else { "fptoui" }, &safe, to)
    }
}
