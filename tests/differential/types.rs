//! The types of random values, and literals for them.

use std::fmt::{self, Display, Formatter};

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Element {
    Int(u32),
    Index,
    /// Its name, its width, and the bits of its fraction.
    Float(&'static str, u32, u32),
}

pub const BOOL: Element = Element::Int(1);
const F16: Element = Element::Float("f16", 16, 10);
const BF16: Element = Element::Float("bf16", 16, 7);
const F32: Element = Element::Float("f32", 32, 23);
const F64: Element = Element::Float("f64", 64, 52);

/// A number, or with a shape a vector.
#[derive(Clone, PartialEq)]
pub struct Type {
    pub shape: Vec<usize>,
    pub element: Element,
}

impl Element {
    pub fn random(rng: &mut Rng) -> Self {
        match rng.u8(..10) {
            0..3 => Self::Int(8 << rng.u32(..4)),
            3 => Self::Int(rng.u32(1..=128)),
            4 => [BOOL, Self::Int(rng.u32(2..32)), Self::Int(128), Self::Index][rng.usize(..4)],
            5 => [F16, BF16][rng.usize(..2)],
            6..9 => F32,
            _ => F64,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) | Self::Float(_, bits, _) => bits,
            Self::Index => 64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(..))
    }

    /// Whether a vector of these lies in memory as an array of them does.
    pub fn fills_bytes(self) -> bool {
        [8, 16, 32, 64].contains(&self.bits())
    }

    pub fn times(self, shape: &[usize]) -> Type {
        Type { shape: shape.into(), element: self }
    }

    pub fn scalar(self) -> Type {
        self.times(&[])
    }

    /// The bits of a float's infinity, and of its quiet NaN.
    pub fn infinity_and_nan(self) -> [u128; 2] {
        let Self::Float(_, bits, fraction) = self else { unreachable!("only floats have them") };
        let infinity = (1 << (bits - 1)) - (1 << fraction);
        [infinity, infinity | 1 << (fraction - 1)]
    }

    /// Often a value at an edge.
    pub fn literal(self, rng: &mut Rng) -> String {
        let (spare, sign) = (128 - self.bits(), 1 << (self.bits() - 1));
        if self.is_float() {
            let [infinity, nan] = self.infinity_and_nan();
            let size = match rng.u8(..12) {
                0 => [0, 1, infinity - 1, infinity, nan][rng.usize(..5)],
                1 | 2 => rng.u128(..infinity),
                3..7 => return format!("{:.1}", f64::from(rng.i8(-8..=8)) / 2.0),
                _ => return format!("{:.6}", (rng.f64() - 0.5) * 300.0),
            };
            return format!("{:#X}", if rng.bool() { size } else { size | sign });
        }
        let bits = match rng.u8(..6) {
            0 => [0, u128::MAX, sign, sign - 1][rng.usize(..4)],
            1 => (1_u128 << rng.u32(..self.bits())) - rng.u128(..2),
            2 | 3 => rng.i128(-9..=9) as u128,
            _ => rng.u128(..),
        };
        if self == BOOL { (bits & 1).to_string() } else { ((bits << spare) as i128 >> spare).to_string() }
    }
}

impl Type {
    pub fn with(&self, element: Element) -> Self {
        element.times(&self.shape)
    }

    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Index => f.write_str("index"),
            Self::Float(name, ..) => f.write_str(name),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.shape[..] {
            [] => self.element.fmt(f),
            shape => write!(f, "vector<{}x{}>", join(shape, "x"), self.element),
        }
    }
}

pub fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    join(items, ", ")
}
