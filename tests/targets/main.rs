//! Objects for each target, as linkers, debuggers, C programs and LLVM's code see them.
//!
//! `cargo test --test targets -- --ignored` needs the tools that `docs/targets.md` lists.

mod android;
mod binding;
mod calling;
#[path = "../common/mod.rs"]
mod common;
mod debugging;
mod freestanding;
mod globals;
mod instructions;
#[path = "../common/levels.rs"]
mod levels;
mod linking;
mod names;
#[path = "../common/platforms.rs"]
mod platforms;
mod programs;
mod signatures;
mod threads;
#[path = "../common/upstream.rs"]
mod upstream;
mod variants;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use platforms::{EMULATED, HOST, Platform};
use tempfile::TempDir;

const WINDOWS: Platform =
    Platform { flags: &["--target", "x86_64-pc-windows-gnu"], compiler: "x86_64-w64-mingw32-gcc", emulator: &["wine"] };

/// A folder in which to build for one platform.
struct Workshop {
    platform: Platform,
    folder: TempDir,
}

impl Workshop {
    fn new(platform: Platform) -> Self {
        Self { platform, folder: TempDir::new().unwrap() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        std::fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    fn compile(&self, source: &Path, flags: &[&str]) -> PathBuf {
        let object = self.path(source.file_name().unwrap().to_str().unwrap()).with_extension("o");
        succeed(memrefc().arg(source).args(self.platform.flags).args(flags).arg("-o").arg(&object));
        object
    }

    /// A warning from the linker, such as for a text relocation, is an error.
    fn link(&self, name: &str, inputs: &[&Path], flags: &[impl AsRef<OsStr>]) -> PathBuf {
        let mut command = Command::new(self.platform.compiler);
        command.args(["-O1", "-funwind-tables"]).args(flags).args(inputs).args(["-lm", "-Wl,--fatal-warnings", "-o"]);
        succeed(command.arg(self.path(name)));
        self.path(name)
    }

    fn run(&self, program: &Path) -> String {
        succeed(&mut self.platform.runner(program)).replace('\r', "")
    }

    /// Builds `NAME.mlir` and `NAME.c` into one program, and gives what it prints.
    fn run_pair(&self, name: &str, flags: &[&str], c_flags: &[&str]) -> String {
        let object = self.compile(&sample(&format!("{name}.mlir")), flags);
        self.run(&self.link("program.exe", &[&sample(&format!("{name}.c")), &object], c_flags))
    }
}

fn sample(name: &str) -> PathBuf {
    Path::new("tests/targets").join(name)
}

fn memrefc() -> Command {
    Command::new(env!("CARGO_BIN_EXE_memrefc"))
}

fn finish(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|cause| panic!("cannot start {command:?}: {cause}"))
}

/// Gives what it prints.
fn succeed(command: &mut Command) -> String {
    let output = finish(command);
    let [printed, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?} ended with {}\n{printed}{said}", output.status);
    printed
}
