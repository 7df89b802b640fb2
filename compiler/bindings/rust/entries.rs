//! `NAME_checked` and `NAME_into`, which give a `Result`.

use super::{ALLOW, Crossing, SAFETY, extents, generics, stored, tuple};
use crate::diagnostics::join;
use crate::ir::Type;
use crate::lower::ExportedFunction;

const GLUE: &str = "::memrefc_rt::glue";
const MESSAGE: &str = "*const ::core::ffi::c_char";

pub(super) fn checked(function: &ExportedFunction, inputs: &[Crossing], results: &[Crossing]) -> String {
    let name = &function.name;
    // The entry tests the sizes and the strides.
    let passed = |(number, input): (usize, &Crossing)| match &function.ty.inputs[number] {
        Type::MemRef(memref) => {
            let offset = memref.strides().map_or(Some(0), |layout| layout.offset);
            format!("&{GLUE}::at_offset(arg{number}, {})", extents(&[offset]))
        }
        _ => input.conversion.clone(),
    };
    let passed = join(inputs.iter().enumerate().map(passed));
    let taken = join(inputs.iter().enumerate().map(|(number, input)| format!("arg{number}: {}", input.outer_type)));
    let declared = join(inputs.iter().map(|input| &input.inner_type));
    let (given, fields) =
        (tuple(results.iter().map(|it| &it.outer_type)), join(results.iter().map(|it| &it.inner_type)));
    let values = tuple(results.iter().map(|result| &result.conversion));
    let (memory_type, memory) =
        if results.is_empty() { ("", "") } else { ("_: *mut Results, ", "results.as_mut_ptr(), ") };
    format!(
        "\n/// As [`{name}`], with an error in place of a panic or an abort.\n{SAFETY}\n{ALLOW}\n\
         #[allow(unused_mut, unused_variables)]\n\
         pub unsafe fn {name}_checked{}({taken}) -> ::core::result::Result<{given}, ::memrefc_rt::Failure> {{\n    \
             #[repr(C)]\n    struct Results({fields});\n    \
             unsafe extern \"C\" {{\n        \
                 #[link_name = \"{name}_checked\"]\n        \
                 fn entry({memory_type}{declared}) -> {MESSAGE};\n    \
             }}\n    \
             let mut results = ::core::mem::MaybeUninit::<Results>::uninit();\n    \
             unsafe {{\n        \
                 {GLUE}::outcome(entry({memory}{passed}))?;\n        \
                 let results = results.assume_init();\n        \
                 Ok({values})\n    \
             }}\n\
         }}\n",
        generics(function)
    )
}

/// The pieces of the text of `NAME_into`.
#[derive(Default)]
struct Parts {
    taken: Vec<String>,
    declared: Vec<String>,
    passed: Vec<String>,
    tests: String,
}

impl Parts {
    fn add(&mut self, taken: String, declared: String, passed: String) {
        self.taken.push(taken);
        self.declared.push(declared);
        self.passed.push(passed);
    }

    fn test_length(&mut self, what: &str, length: &str, ty: &Type) -> Option<()> {
        let wanted = ty.row_major_sizes()?.into_iter().fold(1, u64::saturating_mul);
        self.tests += &format!("    {GLUE}::expect_length(\"{what}\", {length}, {wanted})?;\n");
        Some(())
    }
}

pub(super) fn on_arrays(function: &ExportedFunction, inputs: &[Crossing]) -> Option<String> {
    let (name, into) = (&function.name, function.into.as_ref()?);
    let bytes = match into.workspace_bytes {
        Ok(bytes) => bytes,
        Err(why) => return Some(format!("\n// There is no {name}_into, since {why}.\n")),
    };
    let mut parts = Parts::default();
    for (number, (ty, input)) in function.ty.inputs.iter().zip(inputs).enumerate() {
        let (arg, what) = (format!("arg{number}"), format!("argument {number}"));
        let Type::MemRef(memref) = ty else {
            parts.add(format!("{arg}: {}", input.outer_type), input.inner_type.clone(), input.conversion.clone());
            continue;
        };
        let element = stored(&memref.element)?;
        let (taken, passed, length) = match into.donors.iter().position(|&donor| donor == Some(number)) {
            Some(result) => (
                format!("::core::option::Option<&[{element}]>"),
                format!("{arg}.map_or(to{result}.cast_const(), <[_]>::as_ptr)"),
                format!("{arg}.map_or(result{result}.len(), <[_]>::len)"),
            ),
            None if function.only_reads[number] => {
                (format!("&[{element}]"), format!("{arg}.as_ptr()"), format!("{arg}.len()"))
            }
            None => (format!("&mut [{element}]"), format!("{arg}.as_mut_ptr()"), format!("{arg}.len()")),
        };
        parts.add(format!("{arg}: {taken}"), format!("_: *const {element}"), passed);
        parts.test_length(&what, &length, ty)?;
    }
    let mut pointers = String::new();
    for (number, ty) in function.ty.results.iter().enumerate() {
        let (result, element) = (format!("result{number}"), stored(ty.element().unwrap_or(ty))?);
        let taken = if ty.is_memref() { format!("[{element}]") } else { element.into() };
        parts.add(format!("{result}: &mut {taken}"), format!("_: *mut {element}"), format!("to{number}"));
        pointers += &format!("    let to{number} = ::core::ptr::from_mut({result}).cast::<{element}>();\n");
        if ty.is_memref() {
            parts.test_length(&format!("result {number}"), &format!("{result}.len()"), ty)?;
        }
    }
    let [taken, declared, passed] = [parts.taken, parts.declared, parts.passed].map(join);
    Some(format!(
        "\n/// The least length of the workspace of [`{name}_into`].\n{ALLOW}\n\
         pub const {name}_workspace_bytes: usize = {bytes};\n\n\
         /// As [`{name}_checked`], on row-major arrays and with no allocation. `None` for a donated argument says that\n\
         /// it is in the array of its result.\n{SAFETY}\n{ALLOW}\n\
         pub unsafe fn {name}_into(workspace: &mut [u8], {taken}) -> ::core::result::Result<(), ::memrefc_rt::Failure> {{\n    \
             unsafe extern \"C\" {{\n        \
                 #[link_name = \"{name}_into\"]\n        \
                 fn entry(_: *mut u8, {declared}) -> {MESSAGE};\n    \
             }}\n    \
             {GLUE}::expect_workspace(workspace.len(), {name}_workspace_bytes)?;\n\
             {}{pointers}    \
             unsafe {{ {GLUE}::outcome(entry(workspace.as_mut_ptr(), {passed})) }}\n\
         }}\n",
        parts.tests
    ))
}
