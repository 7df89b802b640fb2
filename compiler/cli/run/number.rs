//! A number that is written on the command line.

use std::ops::RangeInclusive;

use super::array::{Element, native_bytes};
use crate::float::FloatFormat;
use crate::ir::Type;

/// Whether `text` is taken for a number, and not for a file's name.
pub(super) fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok() || text == "true" || text == "false"
}

/// The bytes of an `element` of type `ty`, or else why `text` is none.
pub(super) fn parse(text: &str, element: Element, ty: &Type) -> Result<Vec<u8>, String> {
    let bits = match element {
        Element::Bool => match text {
            "false" | "0" => 0,
            "true" | "1" => 1,
            _ => return Err("give `true`, `false`, 1 or 0".into()),
        },
        Element::Signed(_) | Element::Unsigned(_) => {
            let range = range(element, ty);
            let number = text.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| format!("give an integer from {} to {}", range.start(), range.end()))? as u128
        }
        Element::Float(format) => float(text, format)?,
        Element::Complex(_) => return Err("give a complex number in a NumPy file".into()),
    };
    Ok(native_bytes(bits, element.bytes()))
}

/// As for MLIR's literals: `index` is signed, and a signless integer may be in either's range.
fn range(element: Element, ty: &Type) -> RangeInclusive<i128> {
    let half = 1 << (8 * element.bytes() - 1);
    match element {
        Element::Unsigned(_) => 0..=2 * half - 1,
        _ if *ty != Type::Index && ty.is_signless_or_index() => -half..=2 * half - 1,
        _ => -half..=half - 1,
    }
}

/// It may be rounded, but not to infinity or to zero.
fn float(text: &str, format: FloatFormat) -> Result<u128, &'static str> {
    let bits = match format {
        // Through an `f64`, it would be rounded twice.
        FloatFormat::F32 => text.parse::<f32>().map(|number| number.to_bits().into()),
        _ => text.parse().map(|number| format.encode(number)),
    };
    let bits = bits.map_err(|_| "give a number")?;
    if let FloatFormat::Small(small) = format
        && text.parse().is_ok_and(|number| !small.has_room_for(number))
    {
        return Err("it is outside the type's range");
    }
    let rounded = format.decode(bits);
    let significand = text.split(['e', 'E']).next().unwrap_or(text);
    let is_finite_and_nonzero = significand.contains(|letter| matches!(letter, '1'..='9'));
    if is_finite_and_nonzero && rounded.is_infinite() {
        return Err("it would round to infinity");
    }
    if is_finite_and_nonzero && rounded == 0.0 {
        return Err("it would round to zero");
    }
    Ok(bits)
}
