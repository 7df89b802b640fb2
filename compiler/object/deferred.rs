//! Places what cranelift-object cannot: weights that are streamed, far data, and functions in named sections.

use cranelift_codegen::binemit::Reloc;
use cranelift_module::ModuleRelocTarget;
use object::write::{SectionId, StandardSection};
use object::{RelocationEncoding, RelocationFlags, RelocationKind, SectionFlags, SectionKind, elf, macho};
use rustc_hash::FxHashMap;

use super::image::Plan;
use super::layout::Home;
use super::module::DeferredFunction;
use super::symbols::{Content, Entry};
use super::{Position, Writer, coff, plain};
use crate::diagnostics::{Fault, Result};
use crate::target::Format;

const SHF_X86_64_LARGE: u32 = 0x1000_0000;

/// Outside ELF, sections are scarce, so those of one name are one.
type SharedSections = FxHashMap<SectionName, SectionId>;

#[derive(Clone, PartialEq, Eq, Hash)]
struct SectionName {
    /// Empty but in Mach-O.
    segment: String,
    section: String,
}

impl SectionName {
    fn new(segment: &str, section: impl Into<String>) -> Self {
        Self { segment: segment.into(), section: section.into() }
    }
}

impl Writer<'_> {
    /// Gives what the new sections are to hold.
    pub(super) fn place_data(&mut self) -> FxHashMap<SectionId, Plan> {
        let mut plans: FxHashMap<_, Plan> = FxHashMap::default();
        let mut shared = SharedSections::default();
        for (id, entry) in &self.symbols.entries {
            let (Content::Data(data), Some(home)) = (entry.content, self.layout.homes[id]) else { continue };
            if !home.is_deferred || entry.attributes.is_common {
                continue;
            }
            let section = self.section(self.section_of_data(entry, home), home.kind.kind(), &mut shared);
            if home.is_far {
                let write = if home.kind == StandardSection::ReadOnlyData { 0 } else { elf::SHF_WRITE };
                let sh_flags = (elf::SHF_ALLOC | SHF_X86_64_LARGE | write).into();
                self.object.section_mut(section).flags = SectionFlags::Elf { sh_flags };
            }
            let offset = match home.kind {
                StandardSection::UninitializedData => self.object.append_section_bss(section, home.bytes, home.align),
                _ => plans.entry(section).or_default().append(data, home.bytes, home.align),
            };
            self.object.set_symbol_data(self.ids[id], section, offset, home.bytes);
        }
        plans
    }

    /// It is never one of cranelift-object's, since a section with a `Plan` can hold nothing else.
    fn section_of_data(&self, entry: &Entry<'_>, home: Home) -> SectionName {
        let is_constant = home.kind == StandardSection::ReadOnlyData;
        match self.machine.target.format {
            Format::Elf if let Some(section) = &entry.attributes.section => SectionName::new("", &**section),
            Format::Elf => {
                let kind = match home.kind {
                    StandardSection::UninitializedData => "bss",
                    StandardSection::Data => "data",
                    _ => "rodata",
                };
                SectionName::new("", format!(".{}{kind}.subsection", if home.is_far { "l" } else { "" }))
            }
            Format::MachO if is_constant => SectionName::new("__TEXT", "__const_large"),
            Format::MachO => SectionName::new("__DATA", "__data_large"),
            Format::Coff if coff::is_comdat(entry) => SectionName::new("", coff::comdat_section(entry, home.kind)),
            Format::Coff => SectionName::new("", if is_constant { ".rdata$.large" } else { ".data$.large" }),
        }
    }

    pub(super) fn place_functions(&mut self, functions: Vec<DeferredFunction>) -> Result<()> {
        let mut shared = SharedSections::default();
        for DeferredFunction { id, bytes, relocations, symbols } in functions {
            let entry = &self.symbols.entries[id];
            let (Some(name), Some(home)) = (&entry.attributes.section, self.layout.homes[id]) else { continue };
            let section = self.section(self.section_of_code(entry, name)?, SectionKind::Text, &mut shared);
            let offset = self.object.add_symbol_data(self.ids[id], section, &bytes, home.align);
            let start = Position { section, offset };
            for (relocation, symbol) in relocations.into_iter().zip(symbols) {
                let symbol = match relocation.name {
                    ModuleRelocTarget::FunctionOffset(_, offset) => self.label(start.plus(offset.into())),
                    _ => symbol.expect("all but a label has a symbol"),
                };
                let flags = flags(self.machine.target.format, relocation.kind)?;
                self.relocate(start.plus(relocation.offset.into()), flags, symbol, relocation.addend)?;
            }
        }
        Ok(())
    }

    fn section_of_code(&self, entry: &Entry<'_>, name: &str) -> Result<SectionName> {
        if self.machine.target.format != Format::MachO {
            return Ok(SectionName::new("", name));
        }
        let parts: Vec<_> = name.split(',').map(str::trim).collect();
        match parts[..] {
            [segment, section] | [segment, section, "regular"] | [segment, section, "regular", "pure_instructions"]
                if segment.len() <= 16 && section.len() <= 16 =>
            {
                Ok(SectionName::new(segment, section))
            }
            _ => Err(entry.unsupported(format_args!(
                "the section `{}` for a function on macOS, which needs one like `__TEXT,__name`",
                name.escape_debug()
            ))),
        }
    }

    fn section(&mut self, name: SectionName, kind: SectionKind, shared: &mut SharedSections) -> SectionId {
        let mut add = |name: &SectionName| {
            self.object.add_section(name.segment.clone().into(), name.section.clone().into(), kind)
        };
        match self.machine.target.format {
            Format::Elf => add(&name),
            Format::MachO | Format::Coff => *shared.entry(name).or_insert_with_key(add),
        }
    }
}

/// cranelift-object 0.135 relocates only in sections of its own, and keeps its table of kinds private.
fn flags(format: Format, kind: Reloc) -> Result<RelocationFlags> {
    let in_elf = |r_type| RelocationFlags::Elf { r_type };
    let in_macho = |r_type, r_pcrel| RelocationFlags::MachO { r_type, r_pcrel, r_length: 2 };
    let call = |encoding, size| RelocationFlags::Generic { kind: RelocationKind::Relative, encoding, size };
    Ok(match (kind, format) {
        (Reloc::X86CallPCRel4 | Reloc::X86CallPLTRel4, _) => call(RelocationEncoding::X86Branch, 32),
        (Reloc::X86PCRel4, _) => plain(RelocationKind::Relative, 32),
        (Reloc::X86GOTPCRel4, _) => plain(RelocationKind::GotRelative, 32),
        (Reloc::Arm64Call, _) => call(RelocationEncoding::AArch64Call, 26),
        (Reloc::Aarch64AdrPrelPgHi21, Format::Elf) => in_elf(elf::R_AARCH64_ADR_PREL_PG_HI21),
        (Reloc::Aarch64AddAbsLo12Nc, Format::Elf) => in_elf(elf::R_AARCH64_ADD_ABS_LO12_NC),
        (Reloc::Aarch64AdrGotPage21, Format::Elf) => in_elf(elf::R_AARCH64_ADR_GOT_PAGE),
        (Reloc::Aarch64Ld64GotLo12Nc, Format::Elf) => in_elf(elf::R_AARCH64_LD64_GOT_LO12_NC),
        (Reloc::Aarch64AdrGotPage21, Format::MachO) => in_macho(macho::ARM64_RELOC_GOT_LOAD_PAGE21, true),
        (Reloc::Aarch64Ld64GotLo12Nc, Format::MachO) => in_macho(macho::ARM64_RELOC_GOT_LOAD_PAGEOFF12, false),
        (Reloc::RiscvCallPlt, _) => in_elf(elf::R_RISCV_CALL_PLT),
        (Reloc::RiscvGotHi20, _) => in_elf(elf::R_RISCV_GOT_HI20),
        (Reloc::RiscvPCRelHi20, _) => in_elf(elf::R_RISCV_PCREL_HI20),
        (Reloc::RiscvPCRelLo12I, _) => in_elf(elf::R_RISCV_PCREL_LO12_I),
        (Reloc::S390xPCRel32Dbl, _) => in_elf(elf::R_390_PC32DBL),
        (Reloc::S390xPLTRel32Dbl, _) => in_elf(elf::R_390_PLT32DBL),
        _ => return Err(Fault::internal(format_args!("a relocation of kind {kind}"))),
    })
}
