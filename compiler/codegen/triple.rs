//! Target triples, as clang, gcc and rustc spell them.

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
const OLDEST_MACOS: [u8; 3] = [11, 0, 0];

#[derive(Clone, Copy)]
pub(super) struct Triple {
    pub name: &'static str,
    pub isa: Isa,
    pub format: Format,
    pub oldest_macos: [u8; 3],
}

impl Triple {
    pub fn parse(text: &str) -> Result<Self> {
        let parts: Vec<_> = text.split('-').collect();
        let (Some(isa), Some((format, ending))) = (instruction_set(parts[0]), system(&parts[1..])) else {
            return Err(refusal(ErrorKind::Invalid, format!("unknown target `{}`", text.escape_debug())));
        };
        let Some(&(name, ..)) = TARGETS.iter().find(|row| (row.1, row.2) == (isa, format) && row.0.ends_with(ending))
        else {
            return Err(refusal(ErrorKind::Unsupported, format!("unsupported: the target `{}`", text.escape_debug())));
        };
        Ok(Self {
            name,
            isa,
            format,
            oldest_macos: parts.iter().find_map(|part| macos_version(part)).unwrap_or(OLDEST_MACOS),
        })
    }
}

fn refusal(kind: ErrorKind, what: String) -> Fault {
    Fault::new(kind, None, format!("{what}; the known targets are {}", join(TARGETS.iter().map(|row| row.0))))
}

fn instruction_set(name: &str) -> Option<Isa> {
    Some(match name {
        "x86_64" | "amd64" => Isa::X86_64,
        "aarch64" | "arm64" => Isa::Aarch64,
        "riscv64" | "riscv64gc" => Isa::Riscv64,
        "s390x" | "systemz" => Isa::S390x,
        _ => return None,
    })
}

/// The format, and how the target's name ends. The vendor may be missing, and never matters.
fn system(parts: &[&str]) -> Option<(Format, &'static str)> {
    let unversioned = |part: &&'_ str| part.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_owned();
    let names: Vec<_> = parts.iter().map(unversioned).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let named = |names: &[&str]| match names {
        ["linux"] | ["linux", "gnu"] => Some((Format::Elf, "gnu")),
        ["linux", "musl"] => Some((Format::Elf, "musl")),
        ["darwin" | "macos" | "macosx"] => Some((Format::MachO, "darwin")),
        ["windows"] | ["windows", "msvc"] => Some((Format::Coff, "msvc")),
        ["mingw"] | ["windows", "gnu" | "gnullvm"] => Some((Format::Coff, "gnu")),
        _ => None,
    };
    named(&names).or_else(|| named(names.get(1..)?))
}

fn macos_version(part: &str) -> Option<[u8; 3]> {
    let mut version = [0; 3];
    for (field, digits) in version.iter_mut().zip(part.strip_prefix("macos")?.trim_start_matches('x').split('.')) {
        *field = digits.parse().ok()?;
    }
    Some(version)
}
