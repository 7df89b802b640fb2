//! The text of an attribute's value.

use std::borrow::Cow;

use crate::diagnostics::join;
use crate::dialects::is_compiled_dialect;
use crate::ir::{AffineExpr, Attr, ElementData, Elements, IntegerSet, Type, decode_hex, little_endian};

/// More elements than this are printed in hex.
const MOST_LISTED: u64 = 100;

/// `None` for a value that the parser has not kept, or that would need the source's aliases or other dialects.
pub(super) fn literal(attr: &Attr, source: &[u8]) -> Option<String> {
    Some(match attr {
        Attr::Unit => "unit".into(),
        Attr::Int(value, ty) if *ty == Type::I1 => number(*value as u128, ty),
        Attr::Int(value, ty) => format!("{} : {ty}", number(*value as u128, ty)),
        Attr::Float(bits, ty) => format!("{} : {ty}", number((*bits).into(), ty)),
        Attr::String(bytes) => string(bytes),
        Attr::Type(ty) => ty.to_string(),
        Attr::Symbol(path) => Vec::from_iter(path.iter().map(|name| format!("@{}", identifier(name)))).join("::"),
        Attr::Array(items) => {
            format!("[{}]", join(items.iter().map(|item| literal(item, source)).collect::<Option<Vec<_>>>()?))
        }
        Attr::Ints(values) => dense_array("i64", values),
        Attr::Dictionary(entries) => {
            let entries = entries.0.iter().filter_map(|(name, attr)| Some(entry(name, &literal(attr, source)?)));
            format!("{{{}}}", join(entries))
        }
        Attr::Elements(elements) => format!("{} : {}", dense(elements, source), elements.ty),
        Attr::Map(map) => format!("affine_map<{map}>"),
        Attr::Set(set) => integer_set(set),
        Attr::Strided(strides) => strides.to_string(),
        Attr::Dialect(attr) => {
            let (dialect, _) = attr.name.split_once('.')?;
            if !is_compiled_dialect(dialect) || attr.body.contains(['#', '!']) {
                return None;
            }
            let body = if attr.body.is_empty() { String::new() } else { format!("<{}>", attr.body) };
            let ty = attr.ty.as_ref().map_or(String::new(), |ty| format!(" : {ty}"));
            format!("#{}{body}{ty}", attr.name)
        }
        Attr::Ignored => return None,
    })
}

/// One of a dictionary.
pub(super) fn entry(name: &str, value: &str) -> String {
    if value == "unit" { identifier(name) } else { format!("{} = {value}", identifier(name)) }
}

pub(super) fn dense_array(element: &str, values: &[i64]) -> String {
    if values.is_empty() { format!("array<{element}>") } else { format!("array<{element}: {}>", join(values)) }
}

/// The name, in quotes if it needs them.
pub(super) fn identifier(name: &str) -> String {
    let starts_well = name.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_');
    let is_bare = starts_well && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.$".contains(letter));
    if is_bare { name.into() } else { string(name.as_bytes()) }
}

fn string(bytes: &[u8]) -> String {
    let escaped = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("\"{}\"", String::from_iter(bytes.iter().map(escaped)))
}

/// The low bits of `bits`, as a number of type `ty`.
pub(super) fn number(bits: u128, ty: &Type) -> String {
    let spare = 128 - ty.bits().unwrap_or(64).clamp(1, 128);
    let unsigned = bits << spare >> spare;
    match ty {
        Type::Float(format) if format.decode(unsigned).is_finite() => {
            // MLIR reads a decimal as an `f64`, which holds any of these exactly. It needs the point.
            let decimal = format!("{:?}", format.decode(unsigned));
            if decimal.contains('.') { decimal } else { decimal.replace('e', ".0e") }
        }
        Type::Float(_) | Type::OtherFloat(..) => format!("0x{unsigned:X}"),
        _ if *ty == Type::I1 => (unsigned == 1).to_string(),
        _ if ty.is_unsigned() => unsigned.to_string(),
        _ => ((bits as i128) << spare >> spare).to_string(),
    }
}

fn dense(elements: &Elements, source: &[u8]) -> String {
    let ty = elements.element();
    // Versions of MLIR differ in how they pack other widths.
    let has_whole_bytes = Elements::numbers(ty).0.bits().is_none_or(|bits| bits % 8 == 0);
    let in_hex = has_whole_bytes && elements.count > MOST_LISTED;
    let bytes = match &elements.data {
        ElementData::Resource(name) => return format!("dense_resource<{}>", identifier(name)),
        _ if elements.count == 0 => return "dense<>".into(),
        ElementData::Splat(bytes) => return format!("dense<{}>", element(bytes, ty)),
        ElementData::Hex(digits) if in_hex => {
            return format!("dense<\"0x{}\">", String::from_utf8_lossy(&source[digits.clone()]));
        }
        ElementData::Hex(digits) => Cow::Owned(decode_hex(&source[digits.clone()])),
        ElementData::Bytes(bytes) => Cow::Borrowed(&bytes[..]),
    };
    if in_hex {
        return format!("dense<\"0x{}\">", faster_hex::hex_string_upper(&bytes));
    }
    let shape: Vec<_> = elements.ty.shape().into_iter().flatten().flatten().collect();
    format!("dense<{}>", nested_list(&bytes, &shape, ty))
}

fn nested_list(bytes: &[u8], shape: &[i64], ty: &Type) -> String {
    let Some((&size, inner)) = shape.split_first() else { return element(bytes, ty) };
    let rows = bytes.chunks((bytes.len() / size as usize).max(1));
    format!("[{}]", join(rows.map(|row| nested_list(row, inner, ty))))
}

fn element(bytes: &[u8], ty: &Type) -> String {
    match ty {
        Type::Complex(part) => {
            let (real, imaginary) = bytes.split_at(bytes.len() / 2);
            format!("({}, {})", element(real, part), element(imaginary, part))
        }
        _ => number(little_endian(bytes), ty),
    }
}

fn integer_set(set: &IntegerSet) -> String {
    let dims = join((0..set.map.dims).map(AffineExpr::Dim));
    let symbols = join((0..set.map.symbols).map(AffineExpr::Symbol));
    let constraint = |(expr, &is_equality)| format!("{expr} {} 0", if is_equality { "==" } else { ">=" });
    let constraints = join(set.map.results.iter().zip(&set.equalities).map(constraint));
    format!("affine_set<({dims})[{symbols}] : ({constraints})>")
}
