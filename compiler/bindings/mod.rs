//! Declarations of what an object exports, in C and in Rust.

mod c;
mod rust;

pub(crate) use c::header;
pub(crate) use rust::declarations;

use crate::float::FloatFormat;
use crate::ir::{IntType, Signedness, Type};
use crate::lower::ExportedFunction;

/// A number as each language spells it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Number {
    /// Its part in the name of a descriptor.
    name: &'static str,
    c: &'static str,
    rust: &'static str,
}

impl Number {
    /// A value of type `ty` in memory. Floats of 16 bits or fewer are their bits.
    fn stored(ty: &Type, index_bits: u32) -> Option<Self> {
        let (name, c, rust) = match ty {
            Type::Index => return Self::stored(&Type::int(index_bits), index_bits),
            Type::Int(IntType { bits, signedness }) => match (bits, *signedness == Signedness::Unsigned) {
                (1, _) => ("i1", "bool", "bool"),
                (8, false) => ("i8", "int8_t", "i8"),
                (16, false) => ("i16", "int16_t", "i16"),
                (32, false) => ("i32", "int32_t", "i32"),
                (64, false) => ("i64", "int64_t", "i64"),
                (8, true) => ("ui8", "uint8_t", "u8"),
                (16, true) => ("ui16", "uint16_t", "u16"),
                (32, true) => ("ui32", "uint32_t", "u32"),
                (64, true) => ("ui64", "uint64_t", "u64"),
                _ => return None,
            },
            Type::Float(FloatFormat::F16) => ("f16", "uint16_t", "u16"),
            Type::Float(FloatFormat::BF16) => ("bf16", "uint16_t", "u16"),
            Type::Float(FloatFormat::Small(format)) => (format.name(), "uint8_t", "u8"),
            Type::Float(FloatFormat::F32) => ("f32", "float", "f32"),
            Type::Float(FloatFormat::F64) => ("f64", "double", "f64"),
            Type::Complex(part) if **part == Type::F32 => ("c32", "memref_c32", "[f32; 2]"),
            Type::Complex(part) if **part == Type::F64 => ("c64", "memref_c64", "[f64; 2]"),
            Type::Pointer(_) => ("ptr", "memref_ptr", "*mut ::core::ffi::c_void"),
            _ => return None,
        };
        Some(Self { name, c, rust })
    }

    /// A value of type `ty` in a register, where neither language has a float of 16 bits.
    fn passed(ty: &Type, index_bits: u32) -> Option<Self> {
        Self::stored(ty, index_bits).filter(|number| !matches!(number.name, "f16" | "bf16" | "c32" | "c64"))
    }
}

/// The function's name and type, fit for a comment.
fn signature(function: &ExportedFunction) -> String {
    comment(&format!("@{} : {}", function.name, function.stated_ty))
}

/// Escapes, as MLIR's strings do, whatever could end a comment or mean something in one.
fn comment(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"/\\`".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    text.bytes().map(escape).collect()
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// Why something is not declared, as a clause.
type Obstacle = String;

const BAD_NAME: &str = "the language does not allow its name, so rename it";

fn no_type_for(ty: &Type) -> Obstacle {
    comment(&format!("the language has no type for {ty} here"))
}

/// What keeps any language from declaring `function`.
fn obstacle(function: &ExportedFunction) -> Result<(), Obstacle> {
    match function {
        _ if !function.has_wrapper => Err("it has no wrapper".into()),
        _ if !is_identifier(&function.name) => Err(BAD_NAME.into()),
        _ if function.ty.variadic => Err("it is variadic".into()),
        _ => Ok(()),
    }
}

/// The element of a global, and its sizes if it is a plain array.
fn array_of(mut ty: &Type) -> (&Type, Option<Vec<u64>>) {
    if let Type::MemRef(memref) = ty {
        return (&memref.element, ty.row_major_sizes());
    }
    let mut sizes = Vec::new();
    while let Type::Array(array) = ty
        && array.stride.is_none()
    {
        sizes.push(array.length);
        ty = &array.element;
    }
    (ty, Some(sizes))
}
