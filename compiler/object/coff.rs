//! Definitions that several COFF objects may bring.
//!
//! Each gets a COMDAT section, of which the linker keeps one copy. That of a function holds only a jump to its code,
//! which so needs no unwind and line tables that would have to be dropped with it.
//!
//! A weak definition must also give way to a plain one, which a COMDAT does not. So its name is a weak external,
//! and the COMDAT is the default of that. Microsoft's linkers want all objects to name the same default.

use std::fmt::Write;

use cranelift_entity::EntityRef;
use object::write::{self, StandardSection, SymbolSection};
use object::{ComdatKind, RelocationKind, SectionKind, SymbolKind, SymbolScope};

use super::symbols::{Content, Entry, EntryId, Symbols};
use super::{Position, Writer, local_symbol, plain};
use crate::diagnostics::Result;
use crate::lir::{Linkage, Selection, Visibility};
use crate::target::Environment;

/// `object` names a weak external's default after the object's first external definition, which is to be this.
const DEFAULT_SUFFIX: &str = "default";

/// Microsoft's linker aligns a common symbol by its size, up to this.
const COMMON_ALIGNMENT: u64 = 32;

/// `jmp rel32`
const JUMP: [u8; 5] = [0xe9, 0, 0, 0, 0];

pub(super) fn is_comdat(entry: &Entry<'_>) -> bool {
    entry.linkage == Linkage::Weak && !entry.attributes.is_common && !matches!(entry.content, Content::Import)
}

/// GNU ld tells COMDATs apart by the names of their sections. All linkers drop what follows a `$`.
pub(super) fn comdat_section(entry: &Entry<'_>, kind: StandardSection) -> String {
    let standard = match kind {
        StandardSection::Text => ".text",
        StandardSection::Data => ".data",
        StandardSection::UninitializedData => ".bss",
        _ => ".rdata",
    };
    format!("{}${}", entry.attributes.section.as_deref().unwrap_or(standard), entry.name)
}

impl<'p> Symbols<'p> {
    /// Gives the entry that has the item's name. One that is a COMDAT directly follows a placeholder.
    pub(super) fn add_for_coff(&mut self, mut entry: Entry<'p>) -> Result<EntryId> {
        refuse_dependent_member(&entry)?;
        if self.entries.is_empty() {
            self.entries.push(Entry::new(".default".into(), Linkage::Local, Content::Placeholder));
        }
        if !is_comdat(&entry) {
            return Ok(self.entries.push(entry));
        }
        if let Content::Code(_) = entry.content {
            let body = Entry { name: entry.name.clone(), linkage: Linkage::Local, ..entry };
            entry.content = Content::Thunk(self.entries.push(body));
        }
        self.entries.push(Entry::new(".section".into(), Linkage::Local, Content::Placeholder));
        Ok(self.entries.push(entry))
    }
}

/// Each member of a comdat is a COMDAT of its own, as GNU ld cannot tie one section to another.
fn refuse_dependent_member(entry: &Entry<'_>) -> Result<()> {
    let Some(comdat) = &entry.attributes.comdat else { return Ok(()) };
    let is_own_data = comdat.name == entry.name && matches!(entry.content, Content::Data(_));
    match entry.linkage {
        Linkage::Local if entry.attributes.section.is_some() => {
            Err(entry.unsupported("a local symbol with both a section and a comdat, on Windows"))
        }
        Linkage::Weak if comdat.selection != Selection::Any && !is_own_data => {
            Err(entry.unsupported("a comdat other than `any` or `nodeduplicate`, except for the global of its name"))
        }
        _ => Ok(()),
    }
}

impl Writer<'_> {
    pub(super) fn bind_coff(&mut self) -> Result<()> {
        for (id, entry) in &self.symbols.entries {
            if let Content::Thunk(body) = entry.content {
                self.add_thunk(id, body)?;
            }
            if is_comdat(entry) {
                self.add_comdat(id);
            }
        }
        if let Some(&first) = self.ids.values().next() {
            // A label counts for `object` as an external definition, and is written as a local one.
            let suffix = self.object.symbol_mut(first);
            suffix.name = DEFAULT_SUFFIX.into();
            suffix.kind = SymbolKind::Label;
            suffix.scope = SymbolScope::Linkage;
            suffix.section = SymbolSection::Absolute;
        }
        self.add_directives();
        Ok(())
    }

    fn add_thunk(&mut self, id: EntryId, body: EntryId) -> Result<()> {
        let entry = &self.symbols.entries[id];
        let name = comdat_section(entry, StandardSection::Text);
        let section = self.object.add_section(Vec::new(), name.into(), SectionKind::Text);
        let offset = self.object.add_symbol_data(self.ids[id], section, &JUMP, entry.attributes.align.unwrap_or(1));
        self.relocate(Position { section, offset }.plus(1), plain(RelocationKind::Relative, 32), self.ids[body], -4)
    }

    fn add_comdat(&mut self, id: EntryId) {
        // The section's symbol must come before the COMDAT's, so the placeholder takes over from the one that
        // `object` appends.
        let start = self.position(id);
        let appended = self.object.section_symbol(start.section);
        let label = local_symbol(b".start".into(), SymbolKind::Label, start);
        let placeholder = self.ids[EntryId::new(id.index() - 1)];
        *self.object.symbol_mut(placeholder) = std::mem::replace(self.object.symbol_mut(appended), label);

        let kind = match self.symbols.entries[id].attributes.comdat.as_ref().map(|comdat| comdat.selection) {
            None | Some(Selection::Any) => ComdatKind::Any,
            Some(Selection::ExactMatch) => ComdatKind::ExactMatch,
            Some(Selection::Largest) => ComdatKind::Largest,
            Some(Selection::SameSize) => ComdatKind::SameSize,
        };
        self.object.add_comdat(write::Comdat { kind, symbol: self.ids[id], sections: vec![start.section] });
    }

    /// Options for the linker, for what a symbol has no field for.
    fn add_directives(&mut self) {
        let is_mingw = self.machine.target.environment == Environment::Mingw;
        let mut directives = String::new();
        for (id, entry) in self.symbols.entries.iter().filter(|(_, entry)| !entry.name.contains('"')) {
            let common = self.layout.homes[id].filter(|_| entry.attributes.is_common);
            if let Some(home) = common.filter(|home| is_mingw || home.align > COMMON_ALIGNMENT) {
                _ = write!(directives, " -aligncomm:\"{}\",{}", entry.name, home.align.ilog2());
            }
            // Unless it is told otherwise, mingw-w64 exports every symbol from a DLL.
            let is_definition = entry.linkage != Linkage::Local && !matches!(entry.content, Content::Import);
            if is_mingw && is_definition && entry.visibility == Visibility::Hidden {
                _ = write!(directives, " -exclude-symbols:\"{}\"", entry.name);
            }
        }
        if !directives.is_empty() {
            let section = self.object.add_section(Vec::new(), ".drectve".into(), SectionKind::Linker);
            self.object.set_section_data(section, directives.into_bytes(), 1);
        }
    }
}
