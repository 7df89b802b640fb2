//! The machines that tests run programs on.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Once;

/// A target, and the tools that link and run its programs.
#[derive(Clone, Copy)]
pub struct Platform {
    pub flags: &'static [&'static str],
    pub compiler: &'static str,
    pub emulator: &'static [&'static str],
}

pub const HOST: Platform = Platform { flags: &[], compiler: "cc", emulator: &[] };

/// Each with its default CPU, on the oldest one that qemu has.
pub const EMULATED: [Platform; 4] = [
    Platform {
        flags: &["--target", "x86_64-linux-gnu"],
        compiler: "x86_64-linux-gnu-gcc",
        emulator: &["qemu-x86_64", "-cpu", "Opteron_G1"],
    },
    Platform {
        flags: &["--target", "aarch64-linux-gnu"],
        compiler: "aarch64-linux-gnu-gcc",
        emulator: &["qemu-aarch64", "-cpu", "cortex-a53", "-L", "/usr/aarch64-linux-gnu"],
    },
    Platform {
        flags: &["--target", "riscv64-linux-gnu"],
        compiler: "riscv64-linux-gnu-gcc",
        emulator: &["qemu-riscv64", "-cpu", "sifive-u54", "-L", "/usr/riscv64-linux-gnu"],
    },
    Platform {
        flags: &["--target", "s390x-linux-gnu"],
        compiler: "s390x-linux-gnu-gcc",
        emulator: &["qemu-s390x", "-cpu", "qemu,vxeh2=off", "-L", "/usr/s390x-linux-gnu"],
    },
];

impl Platform {
    pub fn runner(self, program: &Path) -> Command {
        if self.emulator == ["wine"] {
            keep_wine_running();
        }
        let words: Vec<_> = self.emulator.iter().map(OsStr::new).chain([program.as_os_str()]).collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).env("WINEDEBUG", "-all");
        command
    }
}

/// Otherwise wine starts and stops all its services for each program. Only the first server can be told to stay.
fn keep_wine_running() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        for words in [&["wineserver", "--persistent=120"][..], &["wine", "cmd", "/c", "exit"]] {
            Command::new(words[0]).args(&words[1..]).stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        }
    });
}
