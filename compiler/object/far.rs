//! Data beyond the 2 GiB that x86-64 code can reach.
//!
//! Linkers put the sections for large data after all others. Code finds such data through a pointer
//! of our own, since GNU ld would turn a load from the GOT into an address that is out of reach.

use object::write::{SectionId, StandardSection, SymbolId};
use object::{RelocationKind, SectionFlags, SectionKind, elf};
use rustc_hash::FxHashMap;

use super::relocations::plain;
use super::symbols::{Content, Defined, Symbols};
use super::{Position, Writer};
use crate::diagnostics::Result;

/// Half of the reach is left to the rest of the program.
const NEAR_BYTES: u64 = 1 << 30;

const SHF_X86_64_LARGE: u32 = 0x1000_0000;

/// Each symbol that is far, with its pointer once it has one.
pub(super) type Far = FxHashMap<SymbolId, Option<Position>>;

pub(super) fn far_symbols(symbols: &Symbols<'_>) -> Far {
    let (mut far, mut near_bytes) = (Far::default(), 0);
    for Defined { symbol, content, .. } in &symbols.defined {
        match content {
            Content::Data(data) if near_bytes + data.bytes > NEAR_BYTES && data.pointers.is_empty() => {
                _ = far.insert(*symbol, None)
            }
            Content::Data(data) => near_bytes += data.bytes,
            _ => {}
        }
    }
    far
}

impl Writer<'_> {
    pub(super) fn far_section(&mut self, kind: StandardSection, name: &[u8]) -> SectionId {
        let (prefix, kind, flags) = match kind {
            StandardSection::UninitializedData => (".lbss.", SectionKind::UninitializedData, elf::SHF_WRITE),
            StandardSection::Data => (".ldata.", SectionKind::Data, elf::SHF_WRITE),
            _ => (".lrodata.", SectionKind::ReadOnlyData, 0),
        };
        let section = self.object.add_section(Vec::new(), [prefix.as_bytes(), name].concat(), kind);
        self.object.section_mut(section).flags =
            SectionFlags::Elf { sh_flags: (elf::SHF_ALLOC | SHF_X86_64_LARGE | flags).into() };
        section
    }

    /// Where the address of `symbol` is kept, if it is far.
    pub(super) fn far_pointer(&mut self, symbol: SymbolId) -> Result<Option<Position>> {
        if let Some(None) = self.far.get(&symbol) {
            let section = self.object.add_subsection(StandardSection::ReadOnlyDataWithRel, b"far");
            let pointer = Position { section, offset: self.object.append_section_data(section, &[0; 8], 8) };
            self.relocate(pointer, plain(RelocationKind::Absolute, 64), symbol, 0)?;
            self.far.insert(symbol, Some(pointer));
        }
        Ok(self.far.get(&symbol).copied().flatten())
    }
}
