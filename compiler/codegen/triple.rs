//! Target triples, as clang, gcc and rustc spell them.

use target_lexicon::{
    Aarch64Architecture, Architecture, BinaryFormat, DeploymentTarget, OperatingSystem, Riscv64Architecture,
};

use crate::diagnostics::{ErrorKind, Fault, Result, join};
use crate::target::{Environment, Isa};

/// Each supported target, under the name that messages use.
pub(super) const TARGETS: &[(&str, Isa, Environment)] = &[
    ("x86_64-unknown-linux-gnu", Isa::X86_64, Environment::Gnu),
    ("x86_64-unknown-linux-musl", Isa::X86_64, Environment::Musl),
    ("x86_64-apple-darwin", Isa::X86_64, Environment::MacOs),
    ("x86_64-pc-windows-gnu", Isa::X86_64, Environment::Mingw),
    ("x86_64-pc-windows-msvc", Isa::X86_64, Environment::Msvc),
    ("aarch64-unknown-linux-gnu", Isa::Aarch64, Environment::Gnu),
    ("aarch64-unknown-linux-musl", Isa::Aarch64, Environment::Musl),
    ("aarch64-linux-android", Isa::Aarch64, Environment::Android),
    ("aarch64-apple-darwin", Isa::Aarch64, Environment::MacOs),
    ("aarch64-none-elf", Isa::Aarch64, Environment::BareMetal),
    ("riscv64-unknown-linux-gnu", Isa::Riscv64, Environment::Gnu),
    ("riscv64-unknown-linux-musl", Isa::Riscv64, Environment::Musl),
    ("riscv64-unknown-elf", Isa::Riscv64, Environment::BareMetal),
    ("s390x-unknown-linux-gnu", Isa::S390x, Environment::Gnu),
    ("s390x-unknown-linux-musl", Isa::S390x, Environment::Musl),
];

/// The first release for both of Apple's instruction sets.
const OLDEST_MACOS: DeploymentTarget = DeploymentTarget { major: 11, minor: 0, patch: 0 };

/// The first API level for aarch64.
const OLDEST_ANDROID: u32 = 21;

#[derive(Clone, Copy)]
pub(super) struct Triple {
    pub name: &'static str,
    pub isa: Isa,
    pub environment: Environment,
    oldest_macos: DeploymentTarget,
    oldest_android: u32,
}

impl Triple {
    pub fn parse(text: &str) -> Result<Self> {
        // To Arm and to Android's NDK, `none` is also a vendor.
        let respelled: Vec<_> = text.replace("-none-linux", "-linux").split('-').map(respell).collect();
        let Ok(mut triple) = respelled.join("-").parse::<target_lexicon::Triple>() else {
            return Err(refusal(ErrorKind::Invalid, format!("unknown target `{}`", text.escape_debug())));
        };
        // gcc names no system for bare metal. With no format either, the triple is incomplete.
        if triple.operating_system == OperatingSystem::Unknown && text.ends_with("-elf") {
            triple.operating_system = OperatingSystem::None_;
        }
        let Some(&(name, isa, environment)) = supported(&triple) else {
            let reason = if is_soft_float(&triple) { ", which has no float registers" } else { "" };
            let what = format!("unsupported: the target `{}`{reason}", text.escape_debug());
            return Err(refusal(ErrorKind::Unsupported, what));
        };
        let oldest_macos = match triple.operating_system {
            OperatingSystem::MacOSX(Some(version)) => version,
            _ => OLDEST_MACOS,
        };
        let level = text.split_once("-android").and_then(|(_, level)| level.parse().ok());
        let oldest_android = level.unwrap_or(OLDEST_ANDROID);
        Ok(Self { name, isa, environment, oldest_macos, oldest_android })
    }

    /// The usual name of its C compiler on another machine.
    pub fn cross_compiler(&self) -> String {
        match self.environment {
            Environment::Mingw | Environment::Msvc => "x86_64-w64-mingw32-gcc".into(),
            Environment::Android => format!("{}{}-clang", self.name, self.oldest_android),
            Environment::BareMetal => format!("{}-gcc", self.name),
            _ => format!("{}-gcc", self.name.replace("-unknown", "")),
        }
    }

    /// As Cranelift takes it. cranelift-object writes the version of macOS into the object.
    pub fn for_cranelift(&self) -> target_lexicon::Triple {
        let mut triple: target_lexicon::Triple = self.name.parse().expect("`TARGETS` has target-lexicon's spellings");
        if self.environment == Environment::MacOs {
            triple.operating_system = OperatingSystem::MacOSX(Some(self.oldest_macos));
        }
        triple
    }
}

fn refusal(kind: ErrorKind, what: String) -> Fault {
    Fault::new(kind, None, format!("{what}; the known targets are {}", join(TARGETS.iter().map(|row| row.0))))
}

/// One part of a triple, in target-lexicon's word for it.
fn respell(part: &str) -> String {
    let unversioned = part.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    match (part, unversioned) {
        ("", _) => "unknown".into(),
        ("amd64", _) => "x86_64".into(),
        ("systemz", _) => "s390x".into(),
        (_, "macos") => part.replace("macos", "macosx"),
        (_, "mingw") => "windows-gnu".into(),
        (_, "linux" | "windows" | "gnu" | "musl" | "msvc" | "android") => unversioned.into(),
        _ => part.into(),
    }
}

/// The vendor never matters.
fn supported(triple: &target_lexicon::Triple) -> Option<&'static (&'static str, Isa, Environment)> {
    use OperatingSystem::{Darwin, Linux, MacOSX, None_, Windows};
    use Riscv64Architecture::{Riscv64, Riscv64gc};
    use target_lexicon::Environment::{Android, Gnu, GnuLlvm, Msvc, Musl, Unknown};

    let isa = match triple.architecture {
        Architecture::X86_64 => Isa::X86_64,
        Architecture::Aarch64(Aarch64Architecture::Aarch64) => Isa::Aarch64,
        Architecture::Riscv64(Riscv64 | Riscv64gc) => Isa::Riscv64,
        Architecture::S390x => Isa::S390x,
        _ => return None,
    };
    let environment = match (triple.operating_system, triple.environment, triple.binary_format) {
        (Linux, Unknown | Gnu, BinaryFormat::Elf) => Environment::Gnu,
        (Linux, Musl, BinaryFormat::Elf) => Environment::Musl,
        (Linux, Android, BinaryFormat::Elf) => Environment::Android,
        (Darwin(_) | MacOSX(_), Unknown, BinaryFormat::Macho) => Environment::MacOs,
        (Windows, Unknown | Msvc, BinaryFormat::Coff) => Environment::Msvc,
        (Windows, Gnu | GnuLlvm, BinaryFormat::Coff) => Environment::Mingw,
        (None_, Unknown, BinaryFormat::Elf | BinaryFormat::Unknown) => Environment::BareMetal,
        _ => return None,
    };
    TARGETS.iter().find(|row| row.1 == isa && row.2 == environment)
}

fn is_soft_float(triple: &target_lexicon::Triple) -> bool {
    triple.environment == target_lexicon::Environment::Softfloat
        || triple.architecture == Architecture::Riscv64(Riscv64Architecture::Riscv64imac)
}
