//! Cranelift's relocations, as each file format spells them.

use cranelift_codegen::binemit::Reloc;
use object::write::{self, SymbolId, SymbolSection};
use object::{RelocationEncoding, RelocationFlags, RelocationKind, SymbolFlags, SymbolKind, SymbolScope, elf, macho};

use super::{Position, Writer};
use crate::codegen::{Referent, Relocation};
use crate::diagnostics::{Fault, Result};
use crate::lir::Pointer;
use crate::target::Format;

impl Writer<'_> {
    pub(super) fn relocate_code(&mut self, start: Position, relocation: &Relocation) -> Result<()> {
        let symbol = match &relocation.target {
            Referent::Symbol(symbol) => self.symbols.id(symbol),
            Referent::Label(offset) => self.label(start.plus((*offset).into())),
        };
        let at = start.plus(relocation.at.into());
        let (symbol, flags) = match self.far_pointer(symbol)? {
            Some(pointer) => (self.object.section_symbol(pointer.section), plain(RelocationKind::Relative, 32)),
            None if let Some(r_type) = self.without_got(at, relocation.kind, symbol) => {
                (symbol, RelocationFlags::Elf { r_type })
            }
            None => (symbol, flags(self.machine.target.format, relocation.kind)?),
        };
        self.relocate(at, flags, symbol, relocation.addend)
    }

    /// Cranelift loads every address from the GOT, which a static glibc on aarch64 limits to 4096 entries.
    /// For a local symbol, this makes the load a sum and gives its relocation.
    fn without_got(&mut self, at: Position, kind: Reloc, symbol: SymbolId) -> Option<u32> {
        const ADD_IMMEDIATE: u32 = 0x9100_0000;
        const REGISTERS: u32 = 0x3ff;
        if self.machine.target.format != Format::Elf || !self.all_is_near || !self.object.symbol(symbol).is_local() {
            return None;
        }
        match kind {
            Reloc::Aarch64AdrGotPage21 => Some(elf::R_AARCH64_ADR_PREL_PG_HI21),
            Reloc::Aarch64Ld64GotLo12Nc => {
                let load = self.object.section_mut(at.section).data_mut()[at.offset as usize..].first_chunk_mut()?;
                *load = (u32::from_le_bytes(*load) & REGISTERS | ADD_IMMEDIATE).to_le_bytes();
                Some(elf::R_AARCH64_ADD_ABS_LO12_NC)
            }
            _ => None,
        }
    }

    pub(super) fn relocate_pointer(&mut self, start: Position, pointer: &Pointer) -> Result<()> {
        let flags = plain(RelocationKind::Absolute, 64);
        self.relocate(start.plus(pointer.at), flags, self.symbols.id(&pointer.target), pointer.addend)
    }

    /// Refers to a position, which unlike a symbol no other object can take over.
    pub(super) fn relocate_to(&mut self, at: Position, flags: RelocationFlags, target: Position) -> Result<()> {
        let section = self.object.section_symbol(target.section);
        self.relocate(at, flags, section, target.offset as i64)
    }

    pub(super) fn relocate(
        &mut self,
        at: Position,
        flags: RelocationFlags,
        symbol: SymbolId,
        addend: i64,
    ) -> Result<()> {
        let relocation = write::Relocation { offset: at.offset, symbol, addend, flags };
        self.object.add_relocation(at.section, relocation).map_err(Fault::internal)
    }

    /// A symbol that the linker leaves out of its output.
    pub(super) fn label(&mut self, at: Position) -> SymbolId {
        let is_macho = self.machine.target.format == Format::MachO;
        let (prefix, kind) = if is_macho { ("ltmp", SymbolKind::Data) } else { (".L", SymbolKind::Label) };
        self.object.add_symbol(write::Symbol {
            name: format!("{prefix}{}", at.offset).into_bytes(),
            value: at.offset,
            size: 0,
            kind,
            scope: SymbolScope::Compilation,
            weak: false,
            section: SymbolSection::Section(at.section),
            flags: SymbolFlags::None,
        })
    }
}

pub(super) fn plain(kind: RelocationKind, size: u8) -> RelocationFlags {
    RelocationFlags::Generic { kind, encoding: RelocationEncoding::Generic, size }
}

fn flags(format: Format, kind: Reloc) -> Result<RelocationFlags> {
    let in_elf = |r_type| RelocationFlags::Elf { r_type };
    let in_macho = |r_type, r_pcrel| RelocationFlags::MachO { r_type, r_pcrel, r_length: 2 };
    let call = |encoding, size| RelocationFlags::Generic { kind: RelocationKind::Relative, encoding, size };
    Ok(match (kind, format) {
        (Reloc::X86CallPCRel4 | Reloc::X86CallPLTRel4, _) => call(RelocationEncoding::X86Branch, 32),
        (Reloc::X86GOTPCRel4, _) => plain(RelocationKind::GotRelative, 32),
        (Reloc::Arm64Call, _) => call(RelocationEncoding::AArch64Call, 26),
        (Reloc::Aarch64AdrGotPage21, Format::Elf) => in_elf(elf::R_AARCH64_ADR_GOT_PAGE),
        (Reloc::Aarch64Ld64GotLo12Nc, Format::Elf) => in_elf(elf::R_AARCH64_LD64_GOT_LO12_NC),
        (Reloc::Aarch64AdrGotPage21, Format::MachO) => in_macho(macho::ARM64_RELOC_GOT_LOAD_PAGE21, true),
        (Reloc::Aarch64Ld64GotLo12Nc, Format::MachO) => in_macho(macho::ARM64_RELOC_GOT_LOAD_PAGEOFF12, false),
        (Reloc::RiscvCallPlt, _) => in_elf(elf::R_RISCV_CALL_PLT),
        (Reloc::RiscvGotHi20, _) => in_elf(elf::R_RISCV_GOT_HI20),
        (Reloc::RiscvPCRelLo12I, _) => in_elf(elf::R_RISCV_PCREL_LO12_I),
        (Reloc::S390xPCRel32Dbl, _) => in_elf(elf::R_390_PC32DBL),
        (Reloc::S390xPLTRel32Dbl, _) => in_elf(elf::R_390_PLT32DBL),
        _ => return Err(Fault::internal(format_args!("a relocation of kind {kind}"))),
    })
}
