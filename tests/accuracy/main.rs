//! The inline functions stay within the errors that `docs/performance.md` states.
//!
//! `MEMREFC_STEP=1` tries every `f32`, which is slow.

mod small_floats;

use std::error::Error;
use std::process::Command;
use std::{env, fs};

use memrefc::Options;

/// An op of the math dialect, a type, and the largest error.
const LARGEST_ERRORS: [(&str, &str, f64); 15] = [
    ("exp", "f32", 1.1),
    ("exp2", "f32", 1.1),
    ("expm1", "f32", 1.4),
    ("log", "f32", 1.1),
    ("log2", "f32", 1.6),
    ("log1p", "f32", 1.1),
    ("sin", "f32", 0.7),
    ("cos", "f32", 1.1),
    ("tanh", "f32", 2.7),
    ("erf", "f32", 1.3),
    ("rsqrt", "f32", 1.5),
    ("powf", "f32", 0.6),
    ("exp", "f64", 1.1),
    ("log", "f64", 1.1),
    ("tanh", "f64", 1.5),
];

/// A function that applies the op to each cell of `%x`, and of `%y` if it takes two.
fn function(op: &str, ty: &str, flags: &str) -> String {
    let (array, operands) = (format!("memref<?x{ty}>"), if op == "powf" { "%a, %b" } else { "%a" });
    format!(
        "func.func @{op}_{ty}(%x: {array}, %y: {array}, %z: {array}) {{
          linalg.map ins(%x, %y : {array}, {array}) outs(%z : {array}) (%a: {ty}, %b: {ty}, %old: {ty}) {{
            %result = math.{op} {operands} fastmath<{flags}> : {ty}
            linalg.yield %result : {ty}
          }}
          return
        }}\n"
    )
}

fn check(flags: &str, options: &Options) -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let [object, program] = ["functions.o", "driver"].map(|name| folder.path().join(name));
    let source: String = LARGEST_ERRORS.iter().map(|(op, ty, _)| function(op, ty, flags)).collect();
    fs::write(&object, memrefc::compile(&source, options)?.bytes())?;
    let mut link = Command::new("cc");
    link.args(["-O2", "tests/accuracy/driver.c"]).arg(&object).args(["-lm", "-o"]).arg(&program);
    assert!(link.status()?.success());

    let output = Command::new(program).arg(env::var("MEMREFC_STEP").as_deref().unwrap_or("4099")).output()?;
    let printed = String::from_utf8(output.stdout)?;
    println!("fastmath<{flags}>\n{printed}");
    for (op, ty, largest) in LARGEST_ERRORS {
        let name = format!("{op}_{ty} ");
        let error = printed.lines().find_map(|line| line.strip_prefix(&name)).ok_or("a line is missing")?;
        assert!(error.parse::<f64>()? <= largest, "{name}is off by {error}");
    }
    Ok(())
}

#[test]
fn errors_are_as_documented() -> Result<(), Box<dyn Error>> {
    check("none", &Options::new())
}

#[test]
fn fused_errors_are_as_documented() -> Result<(), Box<dyn Error>> {
    check("contract", &Options::new().cpu("native"))
}
