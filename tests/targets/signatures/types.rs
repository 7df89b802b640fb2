//! Random types of arguments and results.

use std::fmt::{self, Display};

use fastrand::Rng;

#[derive(Clone)]
pub enum Type {
    Leaf(Leaf),
    Struct(Vec<Leaf>),
    /// A vector of rank 2 if the element is a vector.
    Array(Leaf, usize),
}

/// A scalar, or a vector of rank 1.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub scalar: Scalar,
    pub lanes: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Int(usize),
    Float(&'static str, usize),
}

const FLOATS: [Scalar; 4] =
    [Scalar::Float("f32", 32), Scalar::Float("f64", 64), Scalar::Float("f16", 16), Scalar::Float("bf16", 16)];
const LANES: &[usize] = &[1, 2, 2, 2, 3, 3, 4, 4, 4, 5, 7, 8, 8, 9, 16, 16, 32];

impl Type {
    pub fn random(rng: &mut Rng) -> Self {
        match rng.usize(..12) {
            0 => Self::Struct((0..rng.usize(1..=3)).map(|_| Leaf::random(rng, 8)).collect()),
            1 => Self::Array(Leaf::random(rng, 8), rng.usize(1..=4)),
            _ => Self::Leaf(Leaf::random(rng, 32)),
        }
    }

    pub fn leaves(&self) -> Vec<Leaf> {
        match self {
            Self::Leaf(leaf) => vec![*leaf],
            Self::Struct(fields) => fields.clone(),
            Self::Array(element, length) => vec![*element; *length],
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Leaf(Leaf { scalar: Scalar::Int(_), lanes: None }))
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self, Self::Array(Leaf { lanes: Some(_), .. }, _))
    }
}

impl Leaf {
    fn random(rng: &mut Rng, most_lanes: usize) -> Self {
        let scalar = match rng.usize(..12) {
            0 => Scalar::Int(rng.usize(2..128)),
            1..=6 => Scalar::Int([1, 8, 16, 32, 64, 128][rng.usize(..6)]),
            7 => FLOATS[rng.usize(2..4)],
            _ => FLOATS[rng.usize(..2)],
        };
        let lanes = (rng.usize(..5) < 2).then(|| LANES[rng.usize(..LANES.len())].min(most_lanes));
        Self { scalar, lanes }
    }

    /// The type that holds it in memory. A whole word shows how an integer was extended.
    pub fn stored(self) -> Self {
        let least = if self.lanes.is_some() { 8 } else { 64 };
        match self.scalar {
            Scalar::Int(bits) => Self { scalar: Scalar::Int(bits.next_power_of_two().max(least)), ..self },
            Scalar::Float(..) => self,
        }
    }

    pub fn stored_bytes(self) -> usize {
        let (Scalar::Int(bits) | Scalar::Float(_, bits)) = self.stored().scalar;
        bits / 8 * self.lanes.unwrap_or(1)
    }
}

impl Scalar {
    pub fn is_c_float(self) -> bool {
        matches!(self, Self::Float(_, 32 | 64))
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Leaf(leaf) => leaf.fmt(f),
            Self::Struct(fields) => {
                write!(f, "!llvm.struct<({})>", fields.iter().map(Leaf::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Array(Leaf { scalar, lanes: Some(lanes) }, rows) => write!(f, "vector<{rows}x{lanes}x{scalar}>"),
            Self::Array(element, length) => write!(f, "!llvm.array<{length} x {element}>"),
        }
    }
}

impl Display for Leaf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            Some(lanes) => write!(f, "vector<{lanes}x{}>", self.scalar),
            None => self.scalar.fmt(f),
        }
    }
}

impl Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(name, _) => f.write_str(name),
        }
    }
}
