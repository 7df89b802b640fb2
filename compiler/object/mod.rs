//! Lays out code and data as an ELF, Mach-O or COFF object file.
//!
//! `symbols` and `layout` decide what the object holds. `module` hands that to cranelift-object, which makes the
//! symbols, sections and relocations. The `Writer` adds to its product what it has no way to say.

mod aliases;
mod binding;
mod capacity;
mod coff;
mod debug;
mod deferred;
mod dwarf;
mod image;
mod layout;
mod module;
mod riscv;
mod symbols;
mod unwind;
mod windows_unwind;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use object::write::{self, Object, SectionId, SymbolId, SymbolSection};
use object::{RelocationEncoding, RelocationFlags, RelocationKind, SymbolFlags, SymbolKind, SymbolScope};

pub(crate) use image::Image;
pub(crate) use symbols::{Content, Entry, EntryId, Symbols};

use crate::codegen::{Code, Machine};
use crate::diagnostics::{ErrorKind, Fault, Place, Result};
use crate::lir::{ItemId, Program};
use crate::target::{Environment, Format, Isa};
use layout::Layout;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It may be linked with any other objects, into anything.
    Object,
    /// It alone becomes a shared library.
    SharedLibrary,
}

/// `debug` is the path of `source`, if the object is to have line tables.
pub(crate) fn build<'s>(
    machine: &Machine,
    program: &Program,
    codes: SecondaryMap<ItemId, Option<Code>>,
    source: &'s [u8],
    debug: Option<&str>,
    purpose: Purpose,
) -> Result<Image<'s>> {
    let is_bare_metal = machine.target.environment == Environment::BareMetal;
    if is_bare_metal && purpose == Purpose::SharedLibrary {
        let message = format!("unsupported: a shared library for `{}`, which has no loader", machine.triple());
        return Err(Fault::new(ErrorKind::Unsupported, None, message));
    }
    let symbols = Symbols::collect(machine, program, &codes, source, purpose)?;
    let layout = Layout::new(machine, &symbols, source)?;
    let module::Product { object, ids, deferred } = module::build(machine, &symbols, &layout, source)?;
    let mut writer = Writer { machine, symbols: &symbols, layout: &layout, object, ids, functions: Vec::new() };
    writer.set_scopes();
    writer.place_functions(deferred)?;
    let plans = writer.place_data();
    writer.bind()?;
    writer.functions = writer.placed_functions();
    // On bare metal only a debugger reads them, and a linker script may have no place for them.
    if !is_bare_metal || debug.is_some() {
        writer.add_unwind_tables()?;
    }
    if let Some(path) = debug {
        writer.add_line_tables(path, source)?;
    }
    if machine.target.isa == Isa::Riscv64 {
        writer.add_riscv_attributes();
    }
    Ok(Image::new(writer.object, plans, source))
}

/// Finishes the product of cranelift-object.
struct Writer<'p> {
    machine: &'p Machine,
    symbols: &'p Symbols<'p>,
    layout: &'p Layout,
    object: Object<'static>,
    ids: PrimaryMap<EntryId, SymbolId>,
    functions: Vec<Placed<'p>>,
}

/// A function that is in the object.
struct Placed<'p> {
    symbol: SymbolId,
    start: Position,
    code: &'p Code,
    /// `None` if its places are not in the source.
    place: Option<Place>,
}

#[derive(Clone, Copy)]
struct Position {
    section: SectionId,
    offset: u64,
}

impl Position {
    fn plus(self, bytes: u64) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }
}

impl<'p> Writer<'p> {
    fn placed_functions(&self) -> Vec<Placed<'p>> {
        let functions = self.symbols.entries.iter().filter_map(|(id, entry)| {
            let Content::Code(code) = entry.content else { return None };
            Some(Placed { symbol: self.ids[id], start: self.position(id), code, place: entry.place })
        });
        functions.collect()
    }

    fn position(&self, definition: EntryId) -> Position {
        let symbol = self.object.symbol(self.ids[definition]);
        Position { section: symbol.section.id().expect("a definition lies in a section"), offset: symbol.value }
    }

    fn relocate(&mut self, at: Position, flags: RelocationFlags, symbol: SymbolId, addend: i64) -> Result<()> {
        let relocation = write::Relocation { offset: at.offset, symbol, addend, flags };
        self.object.add_relocation(at.section, relocation).map_err(Fault::internal)
    }

    /// Refers to a position, which unlike a symbol no other object can take over.
    fn relocate_to(&mut self, at: Position, flags: RelocationFlags, target: Position) -> Result<()> {
        let section = self.object.section_symbol(target.section);
        self.relocate(at, flags, section, target.offset as i64)
    }

    /// A symbol that the linker leaves out of its output.
    fn label(&mut self, at: Position) -> SymbolId {
        let is_macho = self.machine.target.format == Format::MachO;
        let (prefix, kind) = if is_macho { ("ltmp", SymbolKind::Data) } else { (".L", SymbolKind::Label) };
        self.object.add_symbol(local_symbol(format!("{prefix}{}", at.offset).into(), kind, at))
    }
}

fn local_symbol(name: Vec<u8>, kind: SymbolKind, at: Position) -> write::Symbol {
    write::Symbol {
        name,
        value: at.offset,
        size: 0,
        kind,
        scope: SymbolScope::Compilation,
        weak: false,
        section: SymbolSection::Section(at.section),
        flags: SymbolFlags::None,
    }
}

fn plain(kind: RelocationKind, size: u8) -> RelocationFlags {
    RelocationFlags::Generic { kind, encoding: RelocationEncoding::Generic, size }
}
