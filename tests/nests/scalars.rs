//! Numbers and random formulas. None has undefined results, and none shows the bits of a NaN.

use std::fmt::{self, Display, Formatter};

use fastrand::Rng;

use crate::kernel::{Kernel, join};

#[derive(Clone, Copy, PartialEq)]
pub struct Element {
    name: &'static str,
    pub bits: u32,
    /// Zero for an integer.
    fraction_bits: u32,
}

const F32: Element = Element { name: "f32", bits: 32, fraction_bits: 23 };
pub const I32: Element = Element { name: "i32", bits: 32, fraction_bits: 0 };
const I8: Element = Element { name: "i8", bits: 8, fraction_bits: 0 };

/// Each with its share of a hundred.
pub const ELEMENTS: [(Element, u32); 8] = [
    (F32, 48),
    (Element { name: "f64", bits: 64, fraction_bits: 52 }, 16),
    (Element { name: "f16", bits: 16, fraction_bits: 10 }, 2),
    (Element { name: "bf16", bits: 16, fraction_bits: 7 }, 2),
    (I8, 7),
    (Element { name: "i16", bits: 16, fraction_bits: 0 }, 5),
    (I32, 15),
    (Element { name: "i64", bits: 64, fraction_bits: 0 }, 5),
];

impl Element {
    pub fn random(rng: &mut Rng) -> Self {
        let mut shares = ELEMENTS.iter().flat_map(|&(element, share)| (0..share).map(move |_| element));
        shares.nth(rng.usize(..100)).unwrap()
    }

    pub fn is_float(self) -> bool {
        self.fraction_bits > 0
    }

    pub fn bytes(self) -> i64 {
        i64::from(self.bits / 8)
    }

    /// Any integer, or a float whose magnitude is from 1/8 to 2.
    pub fn random_bits(self, rng: &mut Rng) -> u64 {
        let bits = rng.u64(..) >> (64 - self.bits);
        if !self.is_float() {
            return bits;
        }
        let exponents = (1 << (self.bits - 1 - self.fraction_bits)) - 1;
        bits & !(exponents << self.fraction_bits) | (exponents / 2 - rng.u64(..4)) << self.fraction_bits
    }

    /// The op of the two that suits the type.
    pub fn either<T>(self, float: T, integer: T) -> T {
        if self.is_float() { float } else { integer }
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

#[derive(Clone)]
pub struct Scalar {
    pub name: String,
    pub element: Element,
}

impl Kernel {
    /// Mostly `usual`.
    pub fn element_like(&mut self, usual: Element) -> Element {
        if self.chance(88) { usual } else { Element::random(&mut self.rng) }
    }

    pub fn number(&mut self, element: Element, value: i64) -> Scalar {
        let name = self.op(format!("arith.constant {value}{} : {element}", element.either(".0", "")));
        Scalar { name, element }
    }

    /// A constant or an argument.
    pub fn coefficient(&mut self, element: Element) -> Scalar {
        if self.chance(30) {
            let value = self.pick(&[0, 0, 0, 1, -1, 2]);
            return self.number(element, value);
        }
        let (name, bits) = (self.name("k"), element.random_bits(&mut self.rng));
        let op = format!("  {name} = arith.constant {bits:#x} : {element}\n");
        if self.chance(50) {
            self.text.prelude += &op;
        } else {
            self.text.setup += &op;
            self.text.parameters.push((name.clone(), element.to_string()));
        }
        Scalar { name, element }
    }

    pub fn apply(&mut self, op: &str, operands: &[&Scalar]) -> Scalar {
        let (element, names) = (operands[0].element, join(operands.iter().map(|value| &value.name)));
        Scalar { name: self.op(format!("{op} {names} : {element}")), element }
    }

    fn apply_with(&mut self, op: &str, value: &Scalar, number: i64) -> Scalar {
        let number = self.number(value.element, number);
        self.apply(op, &[value, &number])
    }

    pub fn convert(&mut self, value: &Scalar, to: Element) -> Scalar {
        let (mut value, from) = (value.clone(), value.element);
        let op = match (from.is_float(), to.is_float()) {
            _ if from == to => return value,
            (true, true) if from.bits == to.bits => {
                let wide = self.convert(&value, F32);
                return self.convert(&wide, to);
            }
            (true, true) if from.bits < to.bits => "extf",
            (true, true) => "truncf",
            (false, false) if from.bits < to.bits => self.pick(&["extsi", "extsi", "extui"]),
            (false, false) => "trunci",
            (false, true) => {
                if self.chance(50) {
                    value = self.convert(&value, I8);
                }
                self.pick(&["sitofp", "sitofp", "uitofp"])
            }
            (true, false) => {
                let (op, least) = self.pick(&[("fptosi", -120), ("fptosi", -120), ("fptoui", 0)]);
                value = self.apply_with("arith.mulf", &value, 40);
                value = self.apply_with("arith.maxnumf", &value, least);
                value = self.apply_with("arith.minnumf", &value, 120);
                op
            }
        };
        Scalar { name: self.op(format!("arith.{op} {} : {} to {to}", value.name, value.element)), element: to }
    }

    /// An op that a reduction might use.
    pub fn combiner(&mut self, element: Element) -> &'static str {
        let floats = ["arith.maximumf", "arith.minimumf", "arith.maxnumf", "arith.minnumf", "arith.subf", "arith.mulf"];
        let integers = [
            "arith.maxsi",
            "arith.minsi",
            "arith.maxui",
            "arith.minui",
            "arith.subi",
            "arith.muli",
            "arith.xori",
            "arith.ori",
            "arith.andi",
        ];
        if self.chance(50) {
            return element.either("arith.addf", "arith.addi");
        }
        self.pick(element.either(&floats[..], &integers[..]))
    }

    pub fn compare(&mut self, a: &Scalar, b: &Scalar) -> String {
        let floats = ["cmpf olt", "cmpf ogt", "cmpf ole", "cmpf uge", "cmpf ugt", "cmpf une"];
        let integers = ["cmpi slt", "cmpi sgt", "cmpi sle", "cmpi uge", "cmpi ult", "cmpi ne"];
        let test = self.pick(&a.element.either(floats, integers));
        self.op(format!("arith.{test}, {}, {} : {}", a.name, b.name, a.element))
    }

    pub fn select(&mut self, condition: &str, yes: &Scalar, no: &Scalar) -> Scalar {
        let name = self.op(format!("arith.select {condition}, {}, {} : {}", yes.name, no.name, yes.element));
        Scalar { name, element: yes.element }
    }

    /// Some function of all of `leaves`.
    pub fn formula(&mut self, leaves: &[Scalar], element: Element) -> Scalar {
        let value = match leaves {
            [] => return self.coefficient(element),
            [leaf] => self.convert(leaf, element),
            _ => {
                let (left, right) = leaves.split_at(self.rng.usize(1..leaves.len()));
                let (a, b) = (self.formula(left, element), self.formula(right, element));
                self.binary(&a, &b)
            }
        };
        if self.chance(25) { self.unary(&value) } else { value }
    }

    fn binary(&mut self, a: &Scalar, b: &Scalar) -> Scalar {
        let element = a.element;
        match self.rng.u32(..100) {
            ..20 => self.apply(element.either("arith.mulf", "arith.muli"), &[a, b]),
            20..28 => {
                let (condition, other) = (self.compare(a, b), self.unary(b));
                self.select(&condition, a, &other)
            }
            28..31 => {
                let call = format!("func.call @blend_{element}({}, {})", a.name, b.name);
                Scalar { name: self.op(format!("{call} : ({element}, {element}) -> {element}")), element }
            }
            31..35 if element.is_float() => self.apply("arith.divf", &[a, b]),
            35..37 if element.is_float() => self.apply("math.fma", &[a, b, a]),
            _ => {
                let op = self.combiner(element);
                self.apply(op, &[a, b])
            }
        }
    }

    pub fn unary(&mut self, value: &Scalar) -> Scalar {
        let element = value.element;
        match self.rng.u32(..100) {
            ..50 => {
                let coefficient = self.coefficient(element);
                self.binary(value, &coefficient)
            }
            50..60 => self.apply_with(element.either("arith.maximumf", "arith.maxsi"), value, 0),
            60..68 if element.is_float() => {
                let size = self.apply("math.absf", &[value]);
                self.apply("math.sqrt", &[&size])
            }
            _ if element.is_float() => {
                let op = self.pick(&["arith.negf", "arith.negf", "math.absf", "math.floor", "math.roundeven"]);
                self.apply(op, &[value])
            }
            _ => {
                let op = self.pick(&["shli", "shrsi", "shrui", "divsi", "divui", "remsi"]);
                let amount = self.rng.i64(2..8);
                self.apply_with(&format!("arith.{op}"), value, amount)
            }
        }
    }
}
