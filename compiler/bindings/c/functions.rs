//! Each function's prototype, and the inline functions that make it easier to call.

use super::{Header, names, parameters};
use crate::bindings::{BAD_NAME, Obstacle, no_type_for, obstacle, signature};
use crate::ir::Type;
use crate::lower::{ExportedFunction, Ownership, WRAPPER_PREFIX, returns_struct};

const FREE: &str = "MEMREFC_LIBC(free)";

/// How a wrapper gives its results.
enum Results {
    /// As C's own result, which may be `void`.
    Returned(&'static str),
    /// Through its first parameter, which points to this type.
    Stored(String),
}

impl Header {
    pub(super) fn function(&mut self, function: &ExportedFunction) -> Result<String, Obstacle> {
        obstacle(function)?;
        let name = &function.name;
        let mut helpers = ["free", "plain", "results"].into_iter().map(|suffix| format!("{name}_{suffix}"));
        if helpers.any(|helper| self.taken.contains(&helper) || names::is_built_in(&helper)) {
            return Err(BAD_NAME.into());
        }
        let inputs = function.ty.inputs.iter().enumerate();
        let inputs = inputs.map(|(number, ty)| self.parameter(ty, number).ok_or_else(|| no_type_for(ty)));
        let mut inputs = inputs.collect::<Result<Vec<_>, _>>()?;
        let (results, mut text) = self.results(function)?;
        let checked = checked(function, &results, &inputs);
        if let Results::Stored(ty) = &results {
            inputs.insert(0, format!("{ty} *result"));
        }
        text += &format!("/* {}{} */\n", signature(function), notes(function));
        text += &format!("{} {WRAPPER_PREFIX}{name}({});\n\n", results.returned(), parameters(&inputs));
        if let Results::Stored(ty) = &results
            && function.ownership.contains(&Ownership::Fresh)
        {
            text += &self.free(function, ty);
        }
        text += &checked;
        text += &self.plain(function, &results).unwrap_or_default();
        Ok(text + &self.on_arrays(function).unwrap_or_default())
    }

    /// `NAME_into`
    fn on_arrays(&mut self, function: &ExportedFunction) -> Option<String> {
        let (name, into) = (&function.name, function.into.as_ref()?);
        let constant = format!("{name}_workspace_bytes");
        let bytes = match into.workspace_bytes {
            Ok(_) if self.exports.contains(&constant) => Err("the name of its constant is taken"),
            bytes => bytes,
        };
        let bytes = match bytes {
            Ok(bytes) => bytes,
            Err(why) => return Some(format!("/* There is no {name}_into, since {why}. */\n\n")),
        };
        let mut taken = vec![String::from("void *workspace")];
        for number in 0..function.ty.inputs.len() {
            taken.push(self.array_parameter(function, number)?);
        }
        for (number, result) in function.ty.results.iter().enumerate() {
            taken.push(format!("{} *result{number}", self.types.stored(result.element().unwrap_or(result))?));
        }
        let donors = into.donors.iter().enumerate().filter_map(|(result, donor)| Some((result, (*donor)?)));
        let notes: String =
            donors.map(|(result, donor)| format!("\n   result{result} may be the same array as arg{donor}.")).collect();
        Some(format!(
            "/* The same with no malloc: all temporaries lie in the workspace. Gives NULL, or what has failed.{notes} */\n\
             #define {constant} {bytes}\n\
             const char *{name}_into({});\n\n",
            parameters(&taken)
        ))
    }

    /// As `parameter`, with an array for a memref.
    fn array_parameter(&mut self, function: &ExportedFunction, number: usize) -> Option<String> {
        let input = &function.ty.inputs[number];
        if !input.is_memref() {
            return self.parameter(input, number);
        }
        let qualifier = if function.only_reads[number] { "const " } else { "" };
        Some(format!("{qualifier}{} *arg{number}", self.types.stored(input.element()?)?))
    }

    fn parameter(&mut self, ty: &Type, number: usize) -> Option<String> {
        if let Some(descriptor) = self.types.descriptor(ty) {
            return Some(format!("const {descriptor} *arg{number}"));
        }
        Some(match ty {
            Type::Complex(part) => format!("{0} arg{number}_real, {0} arg{number}_imaginary", self.types.passed(part)?),
            _ => format!("{} arg{number}", self.types.passed(ty)?),
        })
    }

    /// Also gives the struct that several results need.
    fn results(&mut self, function: &ExportedFunction) -> Result<(Results, String), Obstacle> {
        if !returns_struct(&function.ty) {
            let returned = |ty| self.types.passed(ty).ok_or_else(|| no_type_for(ty));
            return Ok((Results::Returned(function.ty.results.first().map_or(Ok("void"), returned)?), String::new()));
        }
        let stored = |ty| self.types.descriptor(ty).or_else(|| Some(self.types.stored(ty)?.into())).ok_or(ty);
        let types = function.ty.results.iter().map(stored).collect::<Result<Vec<_>, _>>().map_err(no_type_for)?;
        if let [one] = &types[..] {
            return Ok((Results::Stored(one.clone()), String::new()));
        }
        let name = self.helper(function, "results");
        let fields: String = types.iter().enumerate().map(|(number, ty)| format!("  {ty} result{number};\n")).collect();
        let definition = format!("typedef struct {name} {{\n{fields}}} {name};\n\n");
        Ok((Results::Stored(name), definition))
    }

    fn free(&mut self, function: &ExportedFunction, results: &str) -> String {
        let fresh = function.ownership.iter().enumerate().filter(|(_, ownership)| **ownership == Ownership::Fresh);
        let is_alone = function.ty.results.len() == 1;
        let member = |number: usize| if is_alone { String::new() } else { format!("result{number}.") };
        let call = |(number, _): (usize, _)| match function.ty.results[number] {
            // At any rank, `allocated` is the descriptor's first field.
            Type::UnrankedMemRef(_) => {
                format!(
                    "  {FREE}(*(void **)result->{0}descriptor);\n  {FREE}(result->{0}descriptor);\n",
                    member(number)
                )
            }
            _ => format!("  {FREE}(result->{}allocated);\n", member(number)),
        };
        let calls: String = fresh.map(call).collect();
        self.frees = true;
        let name = self.helper(function, "free");
        format!("static inline void {name}({results} *result) {{\n{calls}}}\n\n")
    }

    /// The form that takes arrays for memrefs, if their types say all else.
    fn plain(&mut self, function: &ExportedFunction, results: &Results) -> Option<String> {
        let (name, ty) = (&function.name, &function.ty);
        ty.inputs.iter().chain(&ty.results).find(|ty| ty.is_memref())?;
        let (mut taken, mut passed, mut before, mut after) = (Vec::new(), Vec::new(), String::new(), String::new());
        for (number, input) in ty.inputs.iter().enumerate() {
            taken.push(self.array_parameter(function, number)?);
            let Some(descriptor) = self.types.descriptor(input) else {
                passed.push(match input {
                    Type::Complex(_) => format!("arg{number}_real, arg{number}_imaginary"),
                    _ => format!("arg{number}"),
                });
                continue;
            };
            let sizes: String = input.row_major_sizes()?.iter().map(|size| format!(", {size}")).collect();
            let maker = if function.only_reads[number] { "of_const" } else { "of" };
            passed.push(format!("&memref{number}"));
            before += &format!("  {descriptor} memref{number} = {descriptor}_{maker}(arg{number}{sizes});\n");
        }
        if let Results::Stored(stored) = results {
            before += &format!("  {stored} result;\n");
            passed.insert(0, "&result".into());
            for (number, result) in ty.results.iter().enumerate() {
                let (element, field) =
                    (self.types.stored(result.element().unwrap_or(result))?, field(function, number));
                taken.push(format!("{element} *result{number}"));
                after += &match function.ownership[number] {
                    _ if !result.is_memref() => format!("  *result{number} = {field};\n"),
                    Ownership::Fresh => {
                        let count = result.row_major_sizes()?.into_iter().fold(1, u64::saturating_mul);
                        let copied = format!("result{number}, {field}.aligned, {count} * sizeof *result{number}");
                        format!("  MEMREFC_LIBC(memcpy)({copied});\n  {FREE}({field}.allocated);\n")
                    }
                    _ => return None,
                };
            }
        }
        let (returned, plain) = (results.returned(), self.helper(function, "plain"));
        let (taken, passed, prefix) =
            (parameters(&taken), passed.join(", "), if returned == "void" { "" } else { "return " });
        Some(format!(
            "/* The same on row-major arrays, with nothing to free. */\n\
             static inline {returned} {plain}({taken}) {{\n{before}  {prefix}{WRAPPER_PREFIX}{name}({passed});\n{after}}}\n\n"
        ))
    }

    fn helper(&mut self, function: &ExportedFunction, suffix: &str) -> String {
        let name = format!("{}_{suffix}", function.name);
        self.taken.insert(name.clone());
        name
    }
}

impl Results {
    fn returned(&self) -> &'static str {
        if let Self::Returned(ty) = self { ty } else { "void" }
    }
}

/// The prototype of `NAME_checked`, which stores even a result that the wrapper returns.
fn checked(function: &ExportedFunction, results: &Results, inputs: &[String]) -> String {
    if !function.has_checked {
        return String::new();
    }
    let result = match results {
        Results::Returned("void") => None,
        Results::Returned(ty) => Some(format!("{ty} *result")),
        Results::Stored(ty) => Some(format!("{ty} *result")),
    };
    let taken: Vec<_> = result.into_iter().chain(inputs.iter().cloned()).collect();
    format!(
        "/* The same with its descriptors tested, and no abort. Gives NULL, or what has failed. */\n\
         const char *{}_checked({});\n\n",
        function.name,
        parameters(&taken)
    )
}

/// Result `number` in the variable `result`, which holds all.
fn field(function: &ExportedFunction, number: usize) -> String {
    if function.ty.results.len() == 1 { "result".into() } else { format!("result.result{number}") }
}

/// What happens to each memref, and who frees it.
fn notes(function: &ExportedFunction) -> String {
    let inputs = function.ty.inputs.iter().enumerate().filter(|(_, ty)| ty.is_memref()).map(|(number, _)| {
        format!("\n   arg{number} {}.", if function.only_reads[number] { "is only read" } else { "may be written" })
    });
    let results = function.ty.results.iter().enumerate().filter(|(_, ty)| ty.is_memref()).map(|(number, ty)| {
        let note = match function.ownership[number] {
            Ownership::Fresh => format!("is a new buffer: release it with {}_free", function.name),
            _ if matches!(ty, Type::UnrankedMemRef(_)) => {
                "has its descriptor on the heap: free() that. Who owns the data is not known".into()
            }
            Ownership::Borrowed => "views an argument or a global: do not free it".into(),
            Ownership::Unknown => "may or may not be a new buffer: free its `allocated` only if you know".into(),
        };
        format!("\n   {} {note}.", field(function, number))
    });
    inputs.chain(results).collect()
}
