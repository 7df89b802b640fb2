//! The command, the library, the bindings and the examples, as their users meet them.

mod attributes;
mod bindings;
mod cmake;
mod command;
mod determinism;
mod encodings;
mod examples;
#[cfg(target_os = "linux")]
mod footprint;
mod jobserver;
mod layers;
mod library;
mod loading;
#[cfg(target_os = "linux")]
mod memory;
mod outputs;
mod recipes;
mod running;
mod runtime;
mod schedules;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

const ANSWER: &str = "func.func @answer() -> i32 {\n  %0 = arith.constant 42 : i32\n  return %0 : i32\n}\n";

/// An empty folder to type commands in. `memrefc` is on the path, and `$ROOT` is the project.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(name: &str, text: impl AsRef<[u8]>) -> Self {
        let shell = Self::new();
        shell.write(name, text);
        shell
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Temporary files go into the folder too, so a listing shows any that is left.
    fn command(&self, line: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_memrefc")).parent().unwrap().to_owned();
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([programs].into_iter().chain(std::env::split_paths(&inherited))).unwrap();
        let mut command = Command::new("sh");
        command.args(["-ec", line]).current_dir(&self.0).env("TMPDIR", self.0.path());
        command.env("PATH", path).env("ROOT", ROOT).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    fn output(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// What a command that succeeds prints.
    #[track_caller]
    fn run(&self, line: &str) -> String {
        let output = self.output(line);
        let [printed, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert!(output.status.success(), "`{line}` ended with {}\n{printed}{said}", output.status);
        printed
    }

    /// Expects exit code 1 and `message`.
    #[track_caller]
    fn refuses(&self, line: &str, message: &str) {
        let output = self.output(line);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains(message), "`{line}`: {}\n{said}", output.status);
    }

    /// The names of all files, with spaces between them.
    fn listing(&self) -> String {
        self.run("LC_ALL=C ls -A").trim_end().replace('\n', " ")
    }
}
