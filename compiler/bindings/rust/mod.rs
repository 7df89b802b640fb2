//! Rust functions over `memrefc-rt`'s types, for `include!`. Descriptors there have 64-bit fields.

mod entries;

use rustc_hash::FxHashSet;

use super::{BAD_NAME, Number, Obstacle, array_of, comment, is_identifier, no_type_for, obstacle, signature};
use crate::diagnostics::join;
use crate::ir::{Extent, Layout, Type};
use crate::lower::{ExportedFunction, ExportedGlobal, Interface, Ownership, WRAPPER_PREFIX, returns_struct};

const INDEX_BITS: u32 = 64;

/// Users' lints are no concern of generated code.
const ALLOW: &str = "#[allow(dead_code, nonstandard_style, unused_parens, clippy::all, clippy::pedantic)]";

const SAFETY: &str = "\
///
/// # Safety
///
/// The arguments must be ones for which the MLIR function has a defined meaning: its accesses are not checked
/// against their sizes. It must not free an argument, nor race with another thread for a global.";

const PANICS: &str = "\
///
/// # Panics
///
/// If a memref's sizes or strides differ from those that its MLIR type states.";

const POOL: &str = "\
unsafe extern \"C\" {
    /// The most threads that a call uses, its caller included. Zero restores the default: `MEMREFC_THREADS`, or one a core.
    pub safe fn memrefc_set_threads(threads: i32);

    /// Hands all work to a pool of your own, and `None` takes it back.
    ///
    /// # Safety
    ///
    /// No compiled function may be running. `pool` must keep to what [`memrefc_rt::Pool`] says.
    pub unsafe fn memrefc_set_pool(pool: Option<::memrefc_rt::Pool>, user: *mut ::core::ffi::c_void);
}
";

pub(crate) fn declarations(interfaces: &[&Interface]) -> String {
    let left_out = |name: &str, why| format!("// @{} is not declared: {why}.\n", comment(name));
    let mut text = String::from("// Written by memrefc. Do not edit.\n");
    if interfaces.iter().any(|interface| interface.has_pool) {
        text += &format!("\n{ALLOW}\n{POOL}");
    }
    // Several files may bring the same weak definition.
    let mut declared = FxHashSet::default();
    let names = interfaces.iter().flat_map(|interface| interface.names()).collect();
    let functions = interfaces.iter().flat_map(|interface| &interface.functions);
    for exported in functions.filter(|function| declared.insert(&function.name)) {
        text = text + "\n" + &function(exported, &names).unwrap_or_else(|why| left_out(&exported.name, why));
    }
    // A module keeps them from being taken for the names of parameters.
    text += &format!("\n/// The exported globals.\n{ALLOW}\npub mod globals {{\n    unsafe extern \"C\" {{\n");
    let globals = interfaces.iter().flat_map(|interface| &interface.globals);
    for exported in globals.filter(|global| declared.insert(&global.name)) {
        text = text + "        " + &global(exported).unwrap_or_else(|why| left_out(&exported.name, why));
    }
    text + "    }\n}\n"
}

/// An argument or a result, on both sides of the call.
struct Crossing {
    outer_type: String,
    inner_type: String,
    /// The value for the other side.
    conversion: String,
}

fn function(function: &ExportedFunction, names: &FxHashSet<String>) -> Result<String, Obstacle> {
    obstacle(function)?;
    let (name, ty, title) = (identifier(&function.name)?, &function.ty, signature(function));
    let inputs =
        ty.inputs.iter().enumerate().map(|(number, ty)| input(function, number).ok_or_else(|| no_type_for(ty)));
    let results =
        ty.results.iter().enumerate().map(|(number, ty)| result(function, number).ok_or_else(|| no_type_for(ty)));
    let (inputs, results) = (inputs.collect::<Result<Vec<_>, _>>()?, results.collect::<Result<Vec<_>, _>>()?);

    // Another file's function may have one of these names.
    let is_free = |suffix| !names.contains(&format!("{}_{suffix}", function.name));
    let mut entries = String::new();
    if function.has_checked && is_free("checked") {
        entries += &entries::checked(function, &inputs, &results);
    }
    if is_free("into") && is_free("workspace_bytes") {
        entries += &entries::on_arrays(function, &inputs).unwrap_or_default();
    }
    let ranks = generics(function);
    let taken = join(inputs.iter().enumerate().map(|(number, input)| format!("arg{number}: {}", input.outer_type)));
    let given = tuple(results.iter().map(|result| &result.outer_type));
    let [declared, passed] = [|input: &Crossing| input.inner_type.clone(), |input: &Crossing| input.conversion.clone()]
        .map(|part| join(inputs.iter().map(part)));
    let (wrapper, call) = match returns_struct(ty) {
        false => (format!("({declared}) -> {given}"), format!("unsafe {{ wrapper({passed}) }}")),
        true => {
            let fields = join(results.iter().map(|result| &result.inner_type));
            let values = tuple(results.iter().map(|result| &result.conversion));
            let call = format!(
                "#[repr(C)]\n    struct Results({fields});\n    \
                 let mut results = ::core::mem::MaybeUninit::<Results>::uninit();\n    \
                 unsafe {{\n        \
                     wrapper(results.as_mut_ptr(), {passed});\n        \
                     let results = results.assume_init();\n        \
                     {values}\n    \
                 }}"
            );
            (format!("(_: *mut Results, {declared})"), call)
        }
    };
    Ok(format!(
        "/// `{title}`\n{SAFETY}\n{PANICS}\n{ALLOW}\n\
         pub unsafe fn {name}{ranks}({taken}) -> {given} {{\n    \
             unsafe extern \"C\" {{\n        \
                 #[link_name = \"{WRAPPER_PREFIX}{}\"]\n        \
                 fn wrapper{wrapper};\n    \
             }}\n    \
             {call}\n\
         }}\n{entries}",
        function.name
    ))
}

/// The rank of each unranked argument.
fn generics(function: &ExportedFunction) -> String {
    let unranked = function.ty.inputs.iter().enumerate().filter(|(_, ty)| matches!(ty, Type::UnrankedMemRef(_)));
    let ranks = join(unranked.map(|(number, _)| format!("const RANK{number}: usize")));
    if ranks.is_empty() { ranks } else { format!("<{ranks}>") }
}

fn input(function: &ExportedFunction, number: usize) -> Option<Crossing> {
    let (ty, name) = (&function.ty.inputs[number], format!("arg{number}"));
    let view = |element: &str, rank: &str| match function.only_reads[number] {
        true => format!("&::memrefc_rt::MemRef<'_, {element}, {rank}>"),
        false => format!("&mut ::memrefc_rt::MemRefMut<'_, {element}, {rank}>"),
    };
    let (outer_type, inner_type, conversion) = match ty {
        Type::MemRef(memref) => {
            let (element, rank) = (stored(&memref.element)?, memref.rank().to_string());
            let checked = format!("{name}, \"argument {number} of `{}`\", [{}]", function.name, extents(&memref.shape));
            let conversion = match &memref.layout {
                Layout::Strided(layout) => {
                    format!("strided({checked}, [{}], {})", extents(&layout.strides), extents(&[layout.offset]))
                }
                _ => format!("row_major({checked})"),
            };
            let descriptor = format!("_: *const ::memrefc_rt::Descriptor<{element}, {rank}>");
            (view(element, &rank), descriptor, format!("&::memrefc_rt::glue::{conversion}"))
        }
        Type::UnrankedMemRef(memref) => (
            view(stored(&memref.element)?, &format!("RANK{number}")),
            "_: *const ::memrefc_rt::UnrankedDescriptor".into(),
            format!("&{name}.descriptor().unranked()"),
        ),
        Type::Complex(part) => {
            (stored(ty)?.into(), format!("_: {0}, _: {0}", stored(part)?), format!("{name}[0], {name}[1]"))
        }
        _ => (stored(ty)?.into(), format!("_: {}", Number::passed(ty, INDEX_BITS)?.rust), name),
    };
    Some(Crossing { outer_type, inner_type, conversion })
}

fn result(function: &ExportedFunction, number: usize) -> Option<Crossing> {
    let (ty, field) = (&function.ty.results[number], format!("results.{number}"));
    let inner_type = match ty {
        Type::MemRef(memref) => {
            let arguments = format!("{}, {}", stored(&memref.element)?, memref.rank());
            let inner_type = format!("::memrefc_rt::Descriptor<{arguments}>");
            if function.ownership[number] == Ownership::Fresh {
                let outer_type = format!("::memrefc_rt::OwnedMemRef<{arguments}>");
                let conversion = format!("::memrefc_rt::OwnedMemRef::from_raw({field})");
                return Some(Crossing { outer_type, inner_type, conversion });
            }
            inner_type
        }
        Type::UnrankedMemRef(_) => "::memrefc_rt::UnrankedDescriptor".into(),
        _ if returns_struct(&function.ty) => stored(ty)?.into(),
        _ => Number::passed(ty, INDEX_BITS)?.rust.into(),
    };
    Some(Crossing { outer_type: inner_type.clone(), inner_type, conversion: field })
}

fn global(global: &ExportedGlobal) -> Result<String, Obstacle> {
    let (element, sizes) = array_of(&global.ty);
    let (element, sizes) = stored(element).zip(sizes).ok_or_else(|| no_type_for(&global.ty))?;
    let ty = sizes.iter().rev().fold(element.into(), |inner: String, size| format!("[{inner}; {size}]"));
    let kind = if global.constant { "safe static" } else { "static mut" };
    Ok(format!("/// `{}`\n        pub {kind} {}: {ty};\n", comment(&global.ty.to_string()), identifier(&global.name)?))
}

/// Always raw, since the keywords depend on the user's edition.
fn identifier(name: &str) -> Result<String, Obstacle> {
    let is_allowed = is_identifier(name) && !["_", "crate", "self", "Self", "super"].contains(&name);
    if is_allowed { Ok(format!("r#{name}")) } else { Err(BAD_NAME.into()) }
}

fn stored(ty: &Type) -> Option<&'static str> {
    Number::stored(ty, INDEX_BITS).map(|number| number.rust)
}

fn extents(extents: &[Extent]) -> String {
    join(extents.iter().map(|extent| extent.map_or("::memrefc_rt::glue::ANY".into(), |number| number.to_string())))
}

fn tuple<'a>(items: impl ExactSizeIterator<Item = &'a String>) -> String {
    if items.len() == 1 { join(items) } else { format!("({})", join(items)) }
}
