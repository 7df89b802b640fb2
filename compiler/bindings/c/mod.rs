//! A self-contained header for C99 and C++.

mod functions;
mod types;

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{BAD_NAME, Obstacle, array_of, comment, is_identifier, no_type_for, signature};
use crate::lower::{ExportedGlobal, Interface};
use types::Types;

/// Those of C and C++, and what the header's own includes and GNU C define in lower case.
const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t \
    char32_t char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit \
    continue decltype default delete do double dynamic_cast else enum explicit export extern false float for friend \
    goto if inline int linux long main mutable namespace new noexcept not not_eq nullptr operator or or_eq private \
    protected public register reinterpret_cast requires restrict return short signed sizeof static static_assert \
    static_cast std struct switch template this thread_local throw true try typedef typeid typename typeof union unix \
    unsigned using virtual void volatile wchar_t while xor xor_eq";

pub(crate) fn header(interface: &Interface, index_bits: u32) -> String {
    let mut header = Header { types: Types::new(index_bits), helpers: FxHashSet::default(), frees: false };
    let mut declarations = String::new();
    for function in &interface.functions {
        declarations += &header.function(function).unwrap_or_else(|why| left_out(&signature(function), &why));
    }
    for global in &interface.globals {
        let title = comment(&format!("@{} : {}", global.name, global.ty));
        declarations += &match header.global(global) {
            Ok(declaration) => format!("/* {title} */\n{declaration}\n\n"),
            Err(why) => left_out(&title, &why),
        };
    }
    let library = if header.frees { "#include <stdlib.h>\n#include <string.h>\n" } else { "" };
    let body = header.types.definitions() + &declarations;
    // Named by the contents, since no path may enter the output.
    let guard = format!("MEMREFC_{:016X}_H", FxBuildHasher.hash_one(&body));
    format!(
        "/* Written by memrefc. Do not edit. */\n\n\
         #ifndef {guard}\n#define {guard}\n\n\
         #include <stdbool.h>\n#include <stdint.h>\n{library}\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n\
         {body}\
         #ifdef __cplusplus\n}}\n#endif\n\n#endif\n"
    )
}

struct Header {
    types: Types,
    /// The names of the inline functions so far.
    helpers: FxHashSet<String>,
    /// Whether one of them needs the C library.
    frees: bool,
}

impl Header {
    fn global(&mut self, global: &ExportedGlobal) -> Result<String, Obstacle> {
        let name = &*global.name;
        let is_taken = self.helpers.contains(name) || KEYWORDS.split(' ').any(|keyword| keyword == name);
        if is_taken || !is_identifier(name) {
            return Err(BAD_NAME.into());
        }
        let (element, sizes) = array_of(&global.ty);
        let element = self.types.stored(element).ok_or_else(|| no_type_for(element))?;
        let bounds = match sizes {
            Some(sizes) if !sizes.contains(&0) => sizes.iter().map(|size| format!("[{size}]")).collect(),
            _ => String::from("[]"),
        };
        Ok(format!("extern {}{element} {name}{bounds};", if global.constant { "const " } else { "" }))
    }
}

fn left_out(title: &str, why: &str) -> String {
    format!("/* {title}\n   Not declared: {why}. */\n\n")
}

/// A list of parameters, which C does not let be empty.
fn parameters(list: &[String]) -> String {
    if list.is_empty() { "void".into() } else { list.join(", ") }
}
