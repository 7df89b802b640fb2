//! `dense` and `dense_resource` constants. Large ones stay spans of the input.

use std::ops::Range;
use std::sync::Arc;

use super::Type;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Elements {
    /// A vector, or a tensor of static shape.
    pub ty: Type,
    pub count: u64,
    pub data: ElementData,
}

/// Elements in row-major order. Each number takes `Elements::number_bytes`, little-endian.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ElementData {
    /// One element, which stands for all.
    Splat(Vec<u8>),
    Bytes(Arc<Vec<u8>>),
    /// Hex digits in the source, which the parser has checked.
    Hex(Range<usize>),
    /// The name of a blob at the end of the file.
    Resource(Arc<str>),
}

impl Elements {
    /// The type of one number and how many of them make an element: two if it is complex.
    pub fn numbers(element: &Type) -> (&Type, usize) {
        if let Type::Complex(part) = element { (part, 2) } else { (element, 1) }
    }

    pub fn number_bytes(number: &Type) -> usize {
        number.bits().unwrap_or(64).div_ceil(8) as usize
    }

    pub fn element_bytes(element: &Type) -> usize {
        let (number, count) = Self::numbers(element);
        Self::number_bytes(number) * count
    }

    pub fn element(&self) -> &Type {
        self.ty.element().unwrap_or(&self.ty)
    }

    /// A short list of integers, as strides and case values are spelled.
    pub fn as_ints(&self) -> Option<Vec<i64>> {
        let element = self.element();
        let bits = if *element == Type::Index { 64 } else { element.bits().filter(|_| element.is_int())? };
        if !(1..=i128::BITS).contains(&bits) {
            return None;
        }
        let value = |bytes: &[u8]| {
            let spare = if bits == 1 { 0 } else { 128 - bits };
            i64::try_from((little_endian(bytes) as i128) << spare >> spare).ok()
        };
        match &self.data {
            ElementData::Splat(one) if self.count <= 1 << 16 => Some(vec![value(one)?; self.count as usize]),
            ElementData::Bytes(all) => all.chunks(Self::number_bytes(element)).map(value).collect(),
            _ => None,
        }
    }
}

/// The bytes of pairs of hex digits that the parser has checked.
pub(crate) fn decode_hex(digits: &[u8]) -> Vec<u8> {
    let mut bytes = vec![0; digits.len() / 2];
    faster_hex::hex_decode_unchecked(digits, &mut bytes);
    bytes
}

pub(crate) fn little_endian(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u128::from(byte))
}
