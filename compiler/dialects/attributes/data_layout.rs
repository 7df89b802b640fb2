//! `dlti.dl_spec` and `llvm.data_layout`. Values lie as the target has them, so a module must agree with it.
//!
//! Front ends print a machine's whole layout, so an entry counts only if the file has a type that it would change.

use crate::diagnostics::Result;
use crate::ir::{Attr, Module, OpRef, Type};
use crate::lower::Layouts;
use crate::target::Target;

const SPEC: &str = "dlti.dl_spec";
const STRING: &str = "llvm.data_layout";

/// What one entry of a layout states. Sizes and alignments are in bits.
enum Entry {
    ByteOrder {
        is_big: bool,
    },
    /// `numbers` are its size, its alignment, its preferred alignment and the size of an offset to it.
    Pointer {
        space: i64,
        numbers: Vec<i64>,
    },
    Alignment {
        of: Class,
        bits: i64,
    },
    /// Memory spaces, preferences, and what the object format decides.
    Harmless,
}

/// The types that an alignment is for, by their size.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Int(i64),
    Float(i64),
    Vector(i64),
    Struct,
}

pub(super) fn check(module: OpRef<'_>, target: Target) -> Result<()> {
    let expect_fit = |name: &str, key: &str, entry: Option<Entry>| {
        let what = format!("`{}` in the module's `{name}`", key.escape_debug());
        match entry {
            Some(entry) if entry.fits(module.module, Layouts(target)) => Ok(()),
            Some(_) => Err(module.unsupported(format!("{what}, which is not as the target has it"))),
            None => Err(module.unsupported(what)),
        }
    };
    for [key, value] in spec(module)? {
        match key {
            Attr::Type(ty) => expect_fit(SPEC, &ty.to_string(), Entry::of_type(ty, value))?,
            _ => {
                let name = key.as_str().unwrap_or_default();
                expect_fit(SPEC, name, Entry::of_name(name, value))?;
            }
        }
    }
    let string = if module.has_attr(STRING) { module.str_attr(STRING)? } else { "" };
    string.split_terminator('-').try_for_each(|text| expect_fit(STRING, text, Entry::of_text(text)))
}

/// The width of `index`, if the module states it.
pub(super) fn index_bits(module: OpRef<'_>) -> Result<Option<u32>> {
    let Some([_, value]) = spec(module)?.into_iter().find(|[key, _]| key.as_type() == Some(&Type::Index)) else {
        return Ok(None);
    };
    let bits = value.as_int().and_then(|bits| u32::try_from(bits).ok());
    bits.map(Some).ok_or_else(|| module.invalid(format!("needs a number of bits for `index` in its `{SPEC}`")))
}

/// Each key and its value.
fn spec<'a>(module: OpRef<'a>) -> Result<Vec<&'a [Attr; 2]>> {
    if !module.has_attr(SPEC) {
        return Ok(Vec::new());
    }
    let pairs = |attr: &'a Attr| attr.as_array()?.iter().map(|pair| pair.as_array()?.try_into().ok()).collect();
    module.typed_attr(SPEC, "a `#dlti.dl_spec<...>`", pairs)
}

impl Entry {
    fn of_name(name: &str, value: &Attr) -> Option<Self> {
        match name.strip_prefix("dlti.") {
            Some("endianness") => Some(Self::ByteOrder { is_big: value.case_among(&["little", "big"])? == 1 }),
            Some("mangling_mode" | "stack_alignment" | "function_pointer_alignment" | "legal_int_widths") | None => {
                Some(Self::Harmless)
            }
            Some(other) => other.ends_with("_memory_space").then_some(Self::Harmless),
        }
    }

    fn of_type(ty: &Type, value: &Attr) -> Option<Self> {
        let of = match ty {
            Type::Pointer(pointer) => {
                return Some(Self::Pointer { space: pointer.space.parse().unwrap_or(0), numbers: value.as_ints()? });
            }
            Type::Int(_) | Type::Float(_) | Type::Struct(_) => Class::of(ty)?,
            _ => return Some(Self::Harmless),
        };
        Some(Self::Alignment { of, bits: *value.as_ints()?.first()? })
    }

    /// `e`, `p270:32:32`, `i64:64` and so on, as LLVM's language reference has them.
    fn of_text(text: &str) -> Option<Self> {
        let (letter, rest) = text.split_at_checked(1)?;
        if "mnSAPGF".contains(letter) {
            return Some(Self::Harmless);
        }
        let number = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse().ok() };
        let mut numbers = rest.split(':').map(number).collect::<Option<Vec<i64>>>()?;
        let first = numbers.remove(0);
        let of = match letter {
            "e" | "E" => return Some(Self::ByteOrder { is_big: letter == "E" }),
            "p" => return Some(Self::Pointer { space: first, numbers }),
            "i" => Class::Int(first),
            "f" => Class::Float(first),
            "v" => Class::Vector(first),
            "a" => Class::Struct,
            _ => return None,
        };
        Some(Self::Alignment { of, bits: *numbers.first()? })
    }

    fn fits(&self, file: &Module<'_>, layouts: Layouts) -> bool {
        match *self {
            Self::ByteOrder { is_big } => is_big == layouts.0.is_big_endian(),
            Self::Pointer { space, ref numbers } => {
                const PREFERRED: usize = 2;
                let is_ours = numbers.iter().enumerate().all(|(at, &bits)| bits == 64 || at == PREFERRED);
                is_ours || space != 0 && !has_type(file, &mut |ty| address_space(ty) == Some(space))
            }
            Self::Alignment { of, bits } => {
                let is_meant = |ty: &Type| Class::of(ty) == Some(of) && layouts.obstacle_in_memory(ty).is_none();
                let ours = |ty: &Type| is_meant(ty).then(|| 8 * layouts.align(ty) as i64);
                // A struct's entry is a least alignment. Less than ours moves only fields that follow padding.
                let mut needs_less = |ty: &Type| of != Class::Struct && ours(ty).is_some_and(|ours| bits < ours);
                let mut moves = |ty: &Type| {
                    ours(ty).is_some_and(|ours| bits > ours) || has_padding(ty, layouts) && ty.contains(&mut needs_less)
                };
                !has_type(file, &mut moves)
            }
            Self::Harmless => true,
        }
    }
}

impl Class {
    fn of(ty: &Type) -> Option<Self> {
        Some(match ty {
            Type::Int(int) => Self::Int(int.bits.into()),
            Type::Float(format) => Self::Float(format.bits().into()),
            Type::Vector(vector) => Self::Vector(i64::from(vector.element.bits()?) * vector.lanes() as i64),
            Type::Struct(ty) if !ty.packed => Self::Struct,
            _ => return None,
        })
    }
}

fn address_space(ty: &Type) -> Option<i64> {
    match ty {
        Type::Pointer(pointer) => pointer.space.parse().ok(),
        Type::MemRef(memref) => memref.space.as_ref()?.as_int(),
        Type::UnrankedMemRef(memref) => memref.space.as_ref()?.as_int(),
        _ => None,
    }
}

fn has_padding(ty: &Type, layouts: Layouts) -> bool {
    let Type::Struct(members) = ty else { return false };
    let used = || members.fields.iter().map(|field| layouts.size(field)).fold(0, u64::saturating_add);
    layouts.obstacle_in_memory(ty).is_none() && layouts.size(ty) > used()
}

/// Whether `test` holds for the type of a value, a type in an op's attribute, or a part of one.
fn has_type(file: &Module<'_>, test: &mut dyn FnMut(&Type) -> bool) -> bool {
    let named = file.ops.values().flat_map(|op| &op.attrs.0).filter_map(|(_, attr)| attr.as_type());
    file.values.values().map(|value| &value.ty).chain(named).any(|ty| ty.contains(test))
}
