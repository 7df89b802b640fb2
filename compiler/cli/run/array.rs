//! The values that `run` passes and receives. A scalar is an array of rank 0.

use std::fmt::{self, Display, Formatter};

use crate::float::FloatFormat;
use crate::ir::{IntType, Signedness, Type};

/// Row-major, in this machine's byte order.
pub(super) struct Array {
    pub element: Element,
    pub shape: Vec<usize>,
    pub bytes: Vec<u8>,
}

/// Integers have their bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Element {
    Bool,
    Signed(usize),
    Unsigned(usize),
    Float(FloatFormat),
    Complex(FloatFormat),
}

impl Element {
    /// That of a memref, or of a scalar.
    pub fn of(ty: &Type, index_bits: u32) -> Option<Self> {
        Some(match ty.element().filter(|_| ty.is_memref()).unwrap_or(ty) {
            Type::Index => Self::Signed(index_bits as usize / 8),
            Type::Int(IntType { bits: 1, .. }) => Self::Bool,
            &Type::Int(IntType { bits: bits @ (8 | 16 | 32 | 64), signedness }) => match signedness {
                Signedness::Unsigned => Self::Unsigned(bits as usize / 8),
                _ => Self::Signed(bits as usize / 8),
            },
            Type::Float(format) => Self::Float(*format),
            Type::Complex(part) if let Type::Float(format @ (FloatFormat::F32 | FloatFormat::F64)) = **part => {
                Self::Complex(format)
            }
            _ => return None,
        })
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Signed(bytes) | Self::Unsigned(bytes) => bytes,
            Self::Float(format) => format.bits().div_ceil(8) as usize,
            Self::Complex(format) => format.bits() as usize / 4,
        }
    }

    fn show(self, bytes: &[u8], f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => write!(f, "{}", bytes[0] & 1 == 1),
            Self::Signed(_) => write!(f, "{}", signed(bytes)),
            Self::Unsigned(_) => write!(f, "{}", unsigned(bytes)),
            Self::Float(format @ FloatFormat::F64) => write!(f, "{:?}", format.decode(unsigned(bytes))),
            Self::Float(format) => write!(f, "{:?}", format.decode(unsigned(bytes)) as f32),
            Self::Complex(format) => {
                let (real, imaginary) = bytes.split_at(bytes.len() / 2);
                let part = |bytes| fmt::from_fn(move |f| Self::Float(format).show(bytes, f));
                write!(f, "({}, {})", part(real), part(imaginary))
            }
        }
    }
}

/// As MLIR spells it.
impl Display for Element {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => write!(f, "i1"),
            Self::Signed(bytes) => write!(f, "i{}", 8 * bytes),
            Self::Unsigned(bytes) => write!(f, "ui{}", 8 * bytes),
            Self::Float(format) => write!(f, "{}", format.name()),
            Self::Complex(format) => write!(f, "complex<{}>", format.name()),
        }
    }
}

impl Array {
    /// Picks the elements out of `memory`, in which the first is number `offset`. `None` if any is outside.
    pub fn gather(element: Element, shape: Vec<usize>, memory: &[u8], offset: i64, strides: &[i64]) -> Option<Self> {
        let mut bytes = Vec::new();
        for position in positions(&shape, offset, strides) {
            bytes.extend_from_slice(memory.chunks_exact(element.bytes()).nth(position)?);
        }
        Some(Self { element, shape, bytes })
    }

    fn show(&self, dim: usize, bytes: &[u8], f: &mut Formatter<'_>) -> fmt::Result {
        let Some(&size) = self.shape.get(dim) else { return self.element.show(bytes, f) };
        let gap = if dim + 1 == self.shape.len() { ", ".into() } else { format!(",\n{:1$}", "", dim + 1) };
        f.write_str("[")?;
        for (number, part) in bytes.chunks((bytes.len() / size.max(1)).max(1)).enumerate() {
            f.write_str(if number == 0 { "" } else { &gap })?;
            self.show(dim + 1, part, f)?;
        }
        f.write_str("]")
    }
}

/// Nested lists, with a line for each row.
impl Display for Array {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.show(0, &self.bytes, f)
    }
}

/// Where each element lies, in row-major order.
pub(super) fn positions(shape: &[usize], offset: i64, strides: &[i64]) -> impl Iterator<Item = usize> {
    let (mut indices, mut next) = (vec![0; shape.len()], Some(offset).filter(|_| !shape.contains(&0)));
    std::iter::from_fn(move || {
        let position = next.take()?;
        let mut start = position;
        for dim in (0..shape.len()).rev() {
            if indices[dim] + 1 < shape[dim] {
                indices[dim] += 1;
                next = Some(start.wrapping_add(strides[dim]));
                break;
            }
            start = start.wrapping_sub(strides[dim].wrapping_mul(std::mem::take(&mut indices[dim]) as i64));
        }
        Some(position as usize)
    })
}

pub(super) fn native_bytes(bits: u128, length: usize) -> Vec<u8> {
    if cfg!(target_endian = "big") {
        bits.to_be_bytes()[16 - length..].into()
    } else {
        bits.to_le_bytes()[..length].into()
    }
}

fn unsigned(bytes: &[u8]) -> u128 {
    let append = |high: u128, &low: &u8| high << 8 | u128::from(low);
    if cfg!(target_endian = "big") { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) }
}

pub(super) fn signed(bytes: &[u8]) -> i64 {
    let spare = 64 - 8 * bytes.len();
    (unsigned(bytes) as i64) << spare >> spare
}
