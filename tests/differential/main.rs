//! Seeded random programs must print the same at both levels, on every instruction set, and through upstream.
//!
//! `MEMREFC_PROGRAMS` says how many to try, and `MEMREFC_SEED` the seed of the first. A program that
//! fails is kept. Each line that it prints starts with the name of a value.

mod control;
#[path = "../common/levels.rs"]
mod levels;
mod memory;
mod numbers;
mod program;
mod types;
#[path = "../common/upstream.rs"]
mod upstream;
mod vectors;
mod views;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use program::Purpose;

type Printed = Result<String, String>;

#[test]
fn optimised() {
    compare_with("optimised", |source| printed(memrefc().args(["run", "-O2"]).arg(source)));
}

/// `run` compiles for the host's own CPU, and `--emit exe` for the oldest of its kind.
#[test]
fn baseline_cpu() {
    compare_with("baseline", |source| {
        let program = source.with_extension("exe");
        printed(memrefc().arg(source).args(["--emit", "exe", "-o"]).arg(&program))?;
        printed(&mut Command::new(program))
    });
}

/// With random schedules, most loops become kernels however short they are.
#[test]
fn wide_kernels() {
    let levels = levels::levels_of_host();
    compare_with("wide", |source| {
        let program = source.with_extension("exe");
        printed(memrefc().arg(source).args(["--random-schedules", "1", "--emit", "exe", "-o"]).arg(&program))?;
        let widest = printed(&mut Command::new(&program))?;
        for level in levels.iter().rev().skip(1) {
            let narrower = printed(Command::new(&program).env("MEMREFC_CPU", level))?;
            agree(&widest, &narrower).map_err(|how| format!("{level} differs from the widest variant: {how}"))?;
        }
        Ok(widest)
    });
}

/// There, a kernel finds its arguments in other places.
#[test]
#[ignore = "needs wine and mingw-w64"]
fn wide_kernels_on_windows() {
    compare_with("wide-windows", |source| {
        let (program, target) = (source.with_extension("exe"), "x86_64-pc-windows-gnu");
        let flags = ["--random-schedules", "1", "--target", target, "--emit", "exe", "-o"];
        printed(memrefc().arg(source).args(flags).arg(&program))?;
        Ok(printed(Command::new("wine").arg(program).env("WINEDEBUG", "-all"))?.replace('\r', ""))
    });
}

#[test]
#[ignore = "needs MLIR 22 and LLVM 22"]
fn upstream() {
    compare_with("upstream", |source| {
        fs::read_to_string(source).and_then(|text| upstream::run(&text)).map_err(|cause| cause.to_string())
    });
}

#[test]
#[ignore = "needs qemu and a cross compiler"]
fn aarch64() {
    compare_with_emulated("aarch64");
}

#[test]
#[ignore = "needs qemu and a cross compiler"]
fn riscv64() {
    compare_with_emulated("riscv64");
}

#[test]
#[ignore = "needs qemu and a cross compiler"]
fn s390x() {
    compare_with_emulated("s390x");
}

fn compare_with_emulated(isa: &str) {
    let triple = format!("{isa}-linux-gnu");
    compare_with(isa, |source| {
        let (program, linker) = (source.with_extension("exe"), format!("{triple}-gcc"));
        printed(
            memrefc().arg(source).args(["--target", &triple, "--linker", &linker, "--emit", "exe", "-o"]).arg(&program),
        )?;
        printed(Command::new(format!("qemu-{isa}")).args(["-L", &format!("/usr/{triple}")]).arg(program))
    });
}

/// Runs each program at `-O0`, and in the `other` way.
fn compare_with(name: &str, other: impl Fn(&Path) -> Printed) {
    let setting = |name, default| env::var(name).map_or(default, |text| text.parse().expect("a number"));
    let (first, folder) = (setting("MEMREFC_SEED", 0), tempfile::tempdir().unwrap());
    let purpose = match name {
        "upstream" => Purpose::Upstream,
        "wide" | "wide-windows" => Purpose::WideKernels,
        _ => Purpose::General,
    };
    let complain = |seed| {
        let (source, text) = (folder.path().join("program.mlir"), program::generate(seed, purpose));
        fs::write(&source, &text).unwrap();
        let plain = printed(memrefc().args(["run", "-O0"]).arg(&source));
        let complaint = plain.and_then(|plain| agree(&plain, &other(&source)?)).err()?;
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{seed}.mlir"));
        fs::write(&kept, text).unwrap();
        Some(format!("{}: {complaint}", kept.display()))
    };
    let complaints: Vec<_> = (first..first + setting("MEMREFC_PROGRAMS", 20)).filter_map(complain).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

fn agree(plain: &str, other: &str) -> Result<(), String> {
    match plain.lines().zip(other.lines()).find(|(plain, other)| plain != other) {
        Some((plain, other)) => Err(format!("\n   first: {plain}\n   other: {other}")),
        None if plain.len() != other.len() || plain.is_empty() => Err("lines are missing".into()),
        None => Ok(()),
    }
}

fn memrefc() -> Command {
    Command::new(env!("CARGO_BIN_EXE_memrefc"))
}

fn printed(command: &mut Command) -> Printed {
    let output = command.output().unwrap_or_else(|cause| panic!("cannot start {command:?}: {cause}"));
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let said: Vec<_> = said.lines().take(3).collect();
        return Err(format!("{:?} ended with {}\n  {}", command.get_program(), output.status, said.join("\n  ")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
