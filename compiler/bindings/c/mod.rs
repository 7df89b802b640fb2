//! A self-contained header for C99 and C++.

mod functions;
mod names;
mod types;

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{BAD_NAME, Obstacle, array_of, comment, no_type_for, signature};
use crate::lower::{ExportedGlobal, Interface, WRAPPER_PREFIX};
use types::Types;

const LIBRARY: &str = "#if __STDC_HOSTED__\n#include <stdlib.h>\n#include <string.h>\n#endif\n";

/// The C library's headers take hundreds of names, such as `index` and `random`, which differ from one system to the
/// next. A header that has globals does without them where it can, and so does a freestanding program.
const BUILT_IN_LIBRARY: &str = "\
#ifdef __GNUC__
#define MEMREFC_LIBC(name) __builtin_##name
#else
#include <stdlib.h>
#include <string.h>
#define MEMREFC_LIBC(name) name
#endif
";

/// Compilers know functions such as `index` and `exp` without any header. GCC only warns of a global of such a
/// name, and clang refuses it in C.
const BEFORE_GLOBALS: &str = "\
#if defined __clang__ && !defined __cplusplus
#define MEMREFC_IS_BUILT_IN(name) __has_builtin(name)
#else
#define MEMREFC_IS_BUILT_IN(name) 0
#endif
#if defined __GNUC__ && !defined __clang__ && __GNUC__ >= 7
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored \"-Wbuiltin-declaration-mismatch\"
#endif

";

const AFTER_GLOBALS: &str = "\
#if defined __GNUC__ && !defined __clang__ && __GNUC__ >= 7
#pragma GCC diagnostic pop
#endif

";

/// Several headers may have it.
const POOL: &str = "\
#ifndef MEMREFC_HAS_POOL
#define MEMREFC_HAS_POOL

/* The most threads that a call uses, its caller included. Zero restores the default: MEMREFC_THREADS, or one a core. */
void memrefc_set_threads(int32_t);

/* task(job, chunk) */
typedef void memrefc_task(void *, int64_t);

/* pool(user, task, job, chunks) calls task(job, chunk) once for each chunk from 0 to chunks - 1, on any threads, and
   returns when all have. A task may call the pool again. */
typedef void memrefc_pool(void *, memrefc_task *, void *, int64_t);

/* memrefc_set_pool(pool, user) hands all work to a pool of your own, and NULL takes it back. Call it between calls. */
void memrefc_set_pool(memrefc_pool *, void *);

#endif

";

pub(crate) fn header(interface: &Interface, index_bits: u32) -> String {
    let wrappers = interface.functions.iter().map(|function| format!("{WRAPPER_PREFIX}{}", function.name));
    let has_globals = !interface.globals.is_empty();
    let mut header =
        Header { types: Types::new(index_bits), taken: wrappers.collect(), exports: interface.names(), frees: false };
    let mut declarations = String::from(if interface.has_pool { POOL } else { "" });
    for function in &interface.functions {
        declarations += &header.function(function).unwrap_or_else(|why| left_out(&signature(function), &why));
    }
    if has_globals {
        declarations += BEFORE_GLOBALS;
    }
    for global in &interface.globals {
        let title = comment(&format!("@{} : {}", global.name, global.ty));
        declarations += &match header.global(global) {
            Ok(declaration) => format!("/* {title} */\n{declaration}\n\n"),
            Err(why) => left_out(&title, &why),
        };
    }
    if has_globals {
        declarations += AFTER_GLOBALS;
    }
    let library = match header.frees {
        true if has_globals => BUILT_IN_LIBRARY.into(),
        true => [LIBRARY, BUILT_IN_LIBRARY].concat(),
        false => String::new(),
    };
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
    /// The names of the wrappers, and of the inline functions and structs so far.
    taken: FxHashSet<String>,
    exports: FxHashSet<String>,
    /// Whether an inline function needs the C library.
    frees: bool,
}

impl Header {
    fn global(&mut self, global: &ExportedGlobal) -> Result<String, Obstacle> {
        let name = &*global.name;
        if self.taken.contains(name) || !names::may_name_global(name) {
            return Err(BAD_NAME.into());
        }
        let (element, sizes) = array_of(&global.ty);
        let element = self.types.stored(element).ok_or_else(|| no_type_for(element))?;
        let bounds = match sizes {
            Some(sizes) if !sizes.contains(&0) => sizes.iter().map(|size| format!("[{size}]")).collect(),
            _ => String::from("[]"),
        };
        let declaration = format!("extern {}{element} {name}{bounds};", if global.constant { "const " } else { "" });
        let guarded = format!("#if !MEMREFC_IS_BUILT_IN({name})\n{declaration}\n#endif");
        Ok(if names::may_be_macro(name) { format!("#ifndef {name}\n{guarded}\n#endif") } else { guarded })
    }
}

fn left_out(title: &str, why: &str) -> String {
    format!("/* {title}\n   Not declared: {why}. */\n\n")
}

/// A list of parameters, which C does not let be empty.
fn parameters(list: &[String]) -> String {
    if list.is_empty() { "void".into() } else { list.join(", ") }
}
