//! Target triples, as clang, gcc and rustc spell them.

use target_lexicon::{
    Aarch64Architecture, Architecture, BinaryFormat, DeploymentTarget, Environment, OperatingSystem,
    Riscv64Architecture,
};

use crate::diagnostics::{ErrorKind, Fault, Result, join};
use crate::target::{Format, Isa};

/// Each supported target, under the name that messages use.
pub(super) const TARGETS: &[(&str, Isa, Format)] = &[
    ("x86_64-unknown-linux-gnu", Isa::X86_64, Format::Elf),
    ("x86_64-unknown-linux-musl", Isa::X86_64, Format::Elf),
    ("x86_64-apple-darwin", Isa::X86_64, Format::MachO),
    ("x86_64-pc-windows-gnu", Isa::X86_64, Format::Coff),
    ("x86_64-pc-windows-msvc", Isa::X86_64, Format::Coff),
    ("aarch64-unknown-linux-gnu", Isa::Aarch64, Format::Elf),
    ("aarch64-unknown-linux-musl", Isa::Aarch64, Format::Elf),
    ("aarch64-apple-darwin", Isa::Aarch64, Format::MachO),
    ("riscv64-unknown-linux-gnu", Isa::Riscv64, Format::Elf),
    ("riscv64-unknown-linux-musl", Isa::Riscv64, Format::Elf),
    ("s390x-unknown-linux-gnu", Isa::S390x, Format::Elf),
    ("s390x-unknown-linux-musl", Isa::S390x, Format::Elf),
];

/// The first release for both of Apple's instruction sets.
const OLDEST_MACOS: DeploymentTarget = DeploymentTarget { major: 11, minor: 0, patch: 0 };

#[derive(Clone, Copy)]
pub(super) struct Triple {
    pub name: &'static str,
    pub isa: Isa,
    pub format: Format,
    oldest_macos: DeploymentTarget,
}

impl Triple {
    pub fn parse(text: &str) -> Result<Self> {
        let respelled: Vec<_> = text.split('-').map(respell).collect();
        let Ok(triple) = respelled.join("-").parse::<target_lexicon::Triple>() else {
            return Err(refusal(ErrorKind::Invalid, format!("unknown target `{}`", text.escape_debug())));
        };
        let Some(&(name, isa, format)) = supported(&triple) else {
            return Err(refusal(ErrorKind::Unsupported, format!("unsupported: the target `{}`", text.escape_debug())));
        };
        let oldest_macos = match triple.operating_system {
            OperatingSystem::MacOSX(Some(version)) => version,
            _ => OLDEST_MACOS,
        };
        Ok(Self { name, isa, format, oldest_macos })
    }

    /// As Cranelift takes it. cranelift-object writes the version of macOS into the object.
    pub fn for_cranelift(&self) -> target_lexicon::Triple {
        let mut triple: target_lexicon::Triple = self.name.parse().expect("`TARGETS` has target-lexicon's spellings");
        if self.format == Format::MachO {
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
        (_, "linux" | "windows" | "gnu" | "musl" | "msvc") => unversioned.into(),
        _ => part.into(),
    }
}

/// The vendor never matters.
fn supported(triple: &target_lexicon::Triple) -> Option<&'static (&'static str, Isa, Format)> {
    use Environment::{Gnu, GnuLlvm, Msvc, Musl, Unknown};
    use OperatingSystem::{Darwin, Linux, MacOSX, Windows};
    use Riscv64Architecture::{Riscv64, Riscv64gc};

    let isa = match triple.architecture {
        Architecture::X86_64 => Isa::X86_64,
        Architecture::Aarch64(Aarch64Architecture::Aarch64) => Isa::Aarch64,
        Architecture::Riscv64(Riscv64 | Riscv64gc) => Isa::Riscv64,
        Architecture::S390x => Isa::S390x,
        _ => return None,
    };
    let system = match (triple.operating_system, triple.environment, triple.binary_format) {
        (Linux, Unknown | Gnu, BinaryFormat::Elf) => "linux-gnu",
        (Linux, Musl, BinaryFormat::Elf) => "linux-musl",
        (Darwin(_) | MacOSX(_), Unknown, BinaryFormat::Macho) => "darwin",
        (Windows, Unknown | Msvc, BinaryFormat::Coff) => "windows-msvc",
        (Windows, Gnu | GnuLlvm, BinaryFormat::Coff) => "windows-gnu",
        _ => return None,
    };
    TARGETS.iter().find(|(name, own, _)| *own == isa && name.ends_with(system))
}
