//! What cranelift-object's five linkages cannot say: weak imports, visibility, aliases, commons and comdats.

use indexmap::IndexMap;
use object::write::{self, SectionId, SymbolSection};
use object::{ComdatKind, FileFlags, SectionFlags, SymbolFlags, SymbolKind, SymbolScope, elf};
use rustc_hash::FxBuildHasher;

use super::layout::Home;
use super::symbols::{Content, EntryId};
use super::{Position, Writer, local_symbol};
use crate::diagnostics::Result;
use crate::lir::{Keeping, Linkage, Selection, Visibility};
use crate::target::Format;

impl Writer<'_> {
    /// To cranelift-object, whatever is deferred is an import.
    pub(super) fn set_scopes(&mut self) {
        let format = self.machine.target.format;
        for (id, entry) in &self.symbols.entries {
            // Only ELF lets an import say how far its definition may be.
            let has_visibility = format == Format::Elf || !matches!(entry.content, Content::Import);
            let symbol = self.object.symbol_mut(self.ids[id]);
            symbol.scope = match entry.linkage {
                Linkage::Local => SymbolScope::Compilation,
                _ if has_visibility && entry.visibility == Visibility::Hidden => SymbolScope::Linkage,
                _ => SymbolScope::Dynamic,
            };
            symbol.weak = entry.linkage == Linkage::Weak
                && match (&entry.attributes.comdat, format) {
                    // Mach-O has no comdats, so the linker keeps the first copy of each member.
                    (Some(_), Format::MachO) => true,
                    (Some(comdat), Format::Elf) => comdat.is_weak,
                    (Some(_), Format::Coff) => false,
                    (None, _) => !entry.attributes.is_common,
                };
        }
    }

    /// Call it when all is placed.
    pub(super) fn bind(&mut self) -> Result<()> {
        for (id, entry) in &self.symbols.entries {
            match (entry.content, self.layout.homes[id]) {
                (Content::Alias(target), _) => self.define_alias(id, target),
                (_, Some(home)) if entry.attributes.is_common => self.define_common(id, home),
                _ => {}
            }
        }
        match self.machine.target.format {
            Format::Elf => {
                self.protect();
                self.allow_retaining();
                self.add_groups()
            }
            Format::MachO => self.refuse_selections(),
            Format::Coff => self.bind_coff(),
        }
    }

    fn define_alias(&mut self, alias: EntryId, target: EntryId) {
        let &write::Symbol { value, size, kind, section, .. } = self.object.symbol(self.ids[target]);
        let symbol = self.object.symbol_mut(self.ids[alias]);
        symbol.section = section;
        symbol.value = value;
        if symbol.is_local() {
            // Debuggers and profilers are to show the function's own name.
            symbol.kind = SymbolKind::Label;
        } else {
            symbol.kind = kind;
            symbol.size = size;
        }
    }

    /// `object` 0.39 gives a common symbol no alignment, and in Mach-O makes it a plain definition.
    fn define_common(&mut self, id: EntryId, home: Home) {
        let symbol = self.object.symbol_mut(self.ids[id]);
        symbol.size = home.bytes;
        match self.machine.target.format {
            Format::Elf => {
                let st_other = if symbol.scope == SymbolScope::Linkage { elf::STV_HIDDEN } else { elf::STV_DEFAULT };
                symbol.section = SymbolSection::Common;
                symbol.value = home.align;
                symbol.flags = SymbolFlags::Elf { st_info: elf::STB_GLOBAL << 4 | elf::STT_OBJECT, st_other };
            }
            // It is an undefined symbol that has a size as its value.
            Format::MachO => {
                symbol.value = home.bytes;
                symbol.flags = SymbolFlags::MachO { n_desc: (home.align.ilog2() as u16) << 8 };
            }
            // Its size implies its alignment.
            Format::Coff => {
                symbol.section = SymbolSection::Common;
                symbol.size = home.bytes.max(home.align);
            }
        }
    }

    fn protect(&mut self) {
        for (id, entry) in &self.symbols.entries {
            if entry.visibility == Visibility::Protected
                && entry.linkage != Linkage::Local
                && let SymbolFlags::Elf { st_other, .. } = self.object.symbol_flags_mut(self.ids[id])
            {
                *st_other = elf::STV_PROTECTED;
            }
        }
    }

    /// GNU ld heeds the flag that keeps a section only in an object that says it is for GNU.
    fn allow_retaining(&mut self) {
        if self.symbols.entries.values().any(|entry| entry.attributes.keeping == Keeping::ByLinker) {
            let e_flags = if let FileFlags::Elf { e_flags, .. } = self.object.flags { e_flags } else { 0 };
            self.object.flags = FileFlags::Elf { os_abi: elf::ELFOSABI_GNU, abi_version: 0, e_flags };
        }
    }

    /// ELF's comdats. Each definition has a section of its own.
    fn add_groups(&mut self) -> Result<()> {
        self.refuse_selections()?;
        let mut groups: IndexMap<&str, Vec<SectionId>, FxBuildHasher> = IndexMap::default();
        for (id, entry) in &self.symbols.entries {
            // The optimiser may have moved a use of a local member out of its group. Keeping every copy of that
            // member is harmless, unless its section is a list, such as `.init_array`.
            let may_be_dropped = entry.linkage != Linkage::Local || entry.attributes.section.is_some();
            if let Some(comdat) = entry.attributes.comdat.as_ref().filter(|_| may_be_dropped) {
                groups.entry(&comdat.name).or_default().push(self.position(id).section);
            }
        }
        for (name, sections) in groups {
            for &section in &sections {
                if let SectionFlags::Elf { sh_flags } = self.object.section_flags_mut(section) {
                    *sh_flags |= u64::from(elf::SHF_GROUP);
                }
            }
            let symbol = self.object.symbol_id(name.as_bytes()).unwrap_or_else(|| {
                let start = Position { section: sections[0], offset: 0 };
                self.object.add_symbol(local_symbol(name.into(), SymbolKind::Label, start))
            });
            self.object.add_comdat(write::Comdat { kind: ComdatKind::Any, symbol, sections });
        }
        Ok(())
    }

    fn refuse_selections(&self) -> Result<()> {
        let mut entries = self.symbols.entries.values();
        match entries.find(|entry| entry.attributes.comdat.as_ref().is_some_and(|it| it.selection != Selection::Any)) {
            Some(entry) => Err(entry.unsupported("a comdat other than `any` or `nodeduplicate`, except on Windows")),
            None => Ok(()),
        }
    }
}
