//! Constant attributes, as values and as the contents of globals.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::{Cx, Layouts};
use crate::diagnostics::Result;
use crate::ir::{Attr, ElementData, Elements, OpRef, Type, decode_hex, little_endian};
use crate::limits;
use crate::lir::{Recipe, Values};

impl Cx<'_> {
    /// The parts of a number, or of a vector of them, of type `ty`.
    pub fn constant(&mut self, op: OpRef<'_>, attr: &Attr, ty: &Type) -> Result<Values> {
        let row = self.layouts.row(Elements::numbers(ty).0);
        let numbers = match attr {
            Attr::Int(value, _) => vec![*value as u128],
            Attr::Float(bits, _) => vec![(*bits).into()],
            Attr::Elements(elements) => numbers_of(op, elements)?,
            _ => return Err(op.unsupported(format!("this constant of type `{ty}`"))),
        };
        let lanes: Vec<_> = numbers.into_iter().map(|bits| self.b.constant(row.scalar.into(), bits)).collect();
        Ok(lanes.chunks(row.lanes()).map(|lanes| self.b.vector(lanes)).collect())
    }
}

/// The bits of each number, in row-major order, with splats written out.
pub(crate) fn numbers_of(op: OpRef<'_>, elements: &Elements) -> Result<Vec<u128>> {
    let size = Elements::number_bytes(Elements::numbers(elements.element()).0);
    let numbers: Vec<_> = stored_bytes(op, elements)?.chunks(size.max(1)).map(little_endian).collect();
    Ok(if matches!(elements.data, ElementData::Splat(_)) { numbers.repeat(elements.count as usize) } else { numbers })
}

/// The elements as a row-major buffer holds them on the target. Large ones are not copied.
pub(crate) fn recipe_of(layouts: Layouts, op: OpRef<'_>, elements: &Elements) -> Result<Recipe> {
    let number = Elements::numbers(elements.element()).0;
    let (scalar, stored) = (layouts.scalar(number), Elements::number_bytes(number));
    let (size, big_endian) = (scalar.bytes() as usize, layouts.0.is_big_endian());
    let is_as_stored = stored == size && scalar.bits() as usize == size * 8;
    let converted = || {
        let mut bytes = Vec::new();
        for number in stored_bytes(op, elements)?.chunks(stored).map(little_endian) {
            // An integer of an odd width takes only the bytes that it needs, then padding.
            let (bits, used) = (number & u128::MAX >> (128 - scalar.bits()), scalar.bits().div_ceil(8) as usize);
            let (little, big) = (bits.to_le_bytes(), bits.to_be_bytes());
            bytes.extend(if big_endian { &big[16 - used..] } else { &little[..used] });
            bytes.resize(bytes.len() + size - used, 0);
        }
        Result::<_>::Ok(bytes)
    };
    let recipe = match (&elements.data, hex_digits(op, elements)?) {
        (ElementData::Splat(one), _) if one.iter().all(|&byte| byte == 0) => return Ok(Recipe::Zeros),
        (ElementData::Splat(_), _) => Recipe::Splat(converted()?),
        (_, Some(digits)) if is_as_stored => Recipe::Hex { digits, reversed: if big_endian { size } else { 1 } },
        (ElementData::Bytes(bytes), _) if is_as_stored && !big_endian => Recipe::Bytes(bytes.clone()),
        _ => Recipe::Bytes(Arc::new(converted()?)),
    };
    if elements.count.saturating_mul(layouts.size(elements.element())) > limits::INITIALIZED_BYTES {
        return Err(op.unsupported(format!("over {} bytes of data that are not zero", limits::INITIALIZED_BYTES)));
    }
    Ok(recipe)
}

/// Where the source spells the elements in hex, if it does.
fn hex_digits(op: OpRef<'_>, elements: &Elements) -> Result<Option<Range<usize>>> {
    let name = match &elements.data {
        ElementData::Hex(digits) => return Ok(Some(digits.clone())),
        ElementData::Resource(name) => name,
        _ => return Ok(None),
    };
    let missing = || match &**name {
        "__elided__" => op.invalid("has no elements: they were elided when the file was printed. Print it in full"),
        _ => op.invalid(format!("needs the resource `{name}`, which this file does not hold")),
    };
    let digits = op.module.resources.get(name).ok_or_else(missing)?;
    let (found, each) = (digits.len() as u64 / 2, Elements::element_bytes(elements.element()) as u64);
    let complaint = format_args!("needs {} elements of {each} bytes in `{name}`, found {found} bytes", elements.count);
    op.require(elements.count.checked_mul(each) == Some(found), complaint)?;
    Ok(Some(digits.clone()))
}

/// As `ElementData` describes them.
pub(crate) fn stored_bytes<'e>(op: OpRef<'_>, elements: &'e Elements) -> Result<Cow<'e, [u8]>> {
    Ok(match &elements.data {
        ElementData::Splat(one) => one.into(),
        ElementData::Bytes(all) => all[..].into(),
        _ => decode_hex(&op.module.source[hex_digits(op, elements)?.unwrap_or_default()]).into(),
    })
}
