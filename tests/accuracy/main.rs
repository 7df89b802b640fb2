//! The inline functions stay within the errors that `docs/performance.md` states.
//!
//! `MEMREFC_STEP=1` tries every `f32`, which takes some minutes.

use std::process::Command;
use std::{env, fs};

const LARGEST_ERRORS: [(&str, f64); 5] = [("exp", 1.1), ("log", 1.1), ("tanh", 2.7), ("erf", 1.3), ("rsqrt", 1.5)];

#[test]
fn errors_are_as_documented() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let [object, program] = ["functions.o", "driver"].map(|name| folder.path().join(name));
    fs::write(&object, memrefc::compile(include_str!("functions.mlir"), &memrefc::Options::new())?.bytes())?;
    let mut link = Command::new("cc");
    assert!(
        link.args(["-O2", "tests/accuracy/driver.c"])
            .arg(&object)
            .args(["-lm", "-o"])
            .arg(&program)
            .status()?
            .success()
    );
    let output = Command::new(program).arg(env::var("MEMREFC_STEP").as_deref().unwrap_or("4099")).output()?;
    let printed = String::from_utf8(output.stdout)?;
    println!("{printed}");
    for (name, largest) in LARGEST_ERRORS {
        let error = printed.lines().find_map(|line| line.strip_prefix(name)).ok_or("a line is missing")?;
        assert!(error.trim().parse::<f64>()? <= largest, "{name} is off by{error}");
    }
    Ok(())
}
