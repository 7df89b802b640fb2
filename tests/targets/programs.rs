//! Every program in `tests/run`, cross-linked by `--emit exe` and emulated, at both levels.
//!
//! A file opts out of some targets with `// not for: s390x windows, because ...`.

use std::fs;
use std::path::Path;

use crate::common::{Verdict, compare, directives, files};
use crate::{EMULATED, Platform, WINDOWS, Workshop, finish, memrefc};

pub const RISCV64_WITH_VECTORS: Platform = Platform {
    flags: &["--target", "riscv64-linux-gnu", "--cpu", "rv64gcv"],
    emulator: &["qemu-riscv64", "-cpu", "rv64,v=true,vext_spec=v1.0", "-L", "/usr/riscv64-linux-gnu"],
    ..EMULATED[2]
};

const X86_64_V2: Platform = Platform {
    flags: &["--target", "x86_64-linux-gnu", "--cpu", "x86-64-v2"],
    emulator: &["qemu-x86_64", "-cpu", "Nehalem"],
    ..EMULATED[0]
};

/// Tails and packed panels must stay in bounds, and temporaries must be freed.
const VALGRIND: Platform = Platform {
    flags: &["--target", "x86_64-linux-gnu", "--cpu", "x86-64-v3"],
    emulator: &["valgrind", "--quiet", "--error-exitcode=1", "--leak-check=full", "--partial-loads-ok=no"],
    ..EMULATED[0]
};

fn check_all(platform: Platform) {
    check_at(platform, &["-O0", "-O2"]);
}

fn check_at(platform: Platform, levels: &[&str]) {
    let complain = |path: &Path, level| {
        let failure = check(&Workshop::new(platform), path, level).err()?;
        Some(format!("{} at {level}: {}", path.display(), failure.message().unwrap_or_default()))
    };
    let complaints: Vec<_> =
        files("run").flat_map(|path| levels.iter().filter_map(move |level| complain(&path, level))).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

fn check(shop: &Workshop, path: &Path, level: &str) -> Verdict {
    let (text, program, platform) = (fs::read_to_string(path)?, shop.path("program.exe"), shop.platform);
    let mut excused = directives(&text, "not for").filter_map(|line| line.split_once(", because "));
    if excused.any(|(names, _)| names.split(' ').any(|name| platform.flags[1].contains(name))) {
        return Ok(());
    }
    let mut build = memrefc();
    build.arg(path).args(platform.flags).args(directives(&text, "flags").flat_map(str::split_whitespace));
    build.args([level, "--emit", "exe", "--linker", platform.compiler, "-o"]).arg(&program);
    let mut printed = Vec::new();
    for mut command in [build, shop.platform.runner(&program)] {
        let output = finish(&mut command);
        if !output.status.success() {
            return Err(format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr)).into());
        }
        printed = output.stdout;
    }
    compare(&String::from_utf8_lossy(&printed), path, platform.flags[1])
}

#[test]
#[ignore = "needs qemu"]
fn x86_64() {
    check_all(EMULATED[0]);
}

#[test]
#[ignore = "needs qemu"]
fn x86_64_v2() {
    check_all(X86_64_V2);
}

#[test]
#[ignore = "needs qemu and a cross compiler"]
fn aarch64() {
    check_all(EMULATED[1]);
}

#[test]
#[ignore = "needs qemu and a cross compiler"]
fn riscv64() {
    check_all(EMULATED[2]);
}

#[test]
#[ignore = "needs qemu and a cross compiler"]
fn riscv64_with_vectors() {
    check_all(RISCV64_WITH_VECTORS);
}

#[test]
#[ignore = "needs qemu and a cross compiler"]
fn s390x() {
    check_all(EMULATED[3]);
}

#[test]
#[ignore = "needs valgrind"]
fn under_valgrind() {
    check_at(VALGRIND, &["-O2"]);
}

#[test]
#[ignore = "needs wine and mingw-w64"]
fn windows() {
    check_all(WINDOWS);
}
