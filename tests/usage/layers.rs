//! Imports point one way.

use std::fs;

/// From the bottom up. A module may use those of earlier rows, and none of its own row.
const LAYERS: &[&[&str]] = &[
    &["arena", "diagnostics", "file_kind", "float", "limits", "options", "progress", "recipes"],
    &["error", "ir", "lir"],
    &["target", "threads"],
    &["abi"],
    &["syntax", "bufferize", "lower", "opt", "entries", "pool", "flatten", "legalize", "codegen", "archive"],
    &["dialects", "object", "bindings"],
    &["load"],
    &["pipeline"],
    &["compiled", "loaded"],
    &["build_script", "cli"],
];

/// The only modules that may name each of these.
const USERS: &[(&str, &[&str])] = &[
    ("crate::dialects", &["dialects", "pipeline"]),
    ("crate::ir", &["ir", "syntax", "bufferize", "lower", "dialects", "bindings", "pipeline", "loaded", "cli"]),
    ("cranelift_codegen", &["codegen", "object", "load"]),
];

#[test]
fn imports_point_down() {
    let layer = |module: &str| LAYERS.iter().position(|row| row.contains(&module));
    let mut faults = Vec::new();
    for path in walkdir::WalkDir::new("compiler").into_iter().map(|entry| entry.unwrap().into_path()) {
        let steps: Vec<_> = path.iter().map(|step| step.to_str().unwrap().trim_end_matches(".rs")).collect();
        if !path.is_file() || steps[1] == "lib" || steps.contains(&"tests") {
            continue;
        }
        let (module, text) = (steps[1], fs::read_to_string(&path).unwrap());
        assert!(layer(module).is_some(), "`{module}` has no layer");
        for used in imports(&text) {
            let inner = used.strip_prefix("crate::").filter(|&inner| inner != module);
            let is_reserved = USERS.iter().any(|(name, users)| *name == used && !users.contains(&module));
            if is_reserved || inner.is_some_and(|inner| layer(inner) >= layer(module)) {
                faults.push(format!("{} uses {used}", path.display()));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

/// Cranelift's code generator, and each `crate::MODULE`, outside comments and unit tests.
fn imports(text: &str) -> Vec<String> {
    let lines = text.lines().take_while(|&line| line != "mod tests {");
    let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
    let first_word =
        |path: &str| path.trim().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect::<String>();
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(['}', ';']).next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    let outside = code.contains("cranelift_codegen").then(|| "cranelift_codegen".into());
    paths.map(|path| format!("crate::{}", first_word(path))).chain(outside).collect()
}
