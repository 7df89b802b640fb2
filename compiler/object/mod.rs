//! Lays out code and data as an ELF, Mach-O or COFF object file.

mod capacity;
mod debug;
mod dwarf;
mod far;
mod image;
mod relocations;
mod symbols;
mod unwind;

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use object::write::{MachOBuildVersion, Object, SectionId, StandardSection, StandardSegment, SymbolId};
use object::{Architecture, BinaryFormat, Endianness, FileFlags, SectionKind, elf, macho};
use rustc_hash::FxHashMap;

pub(crate) use image::Image;

use crate::codegen::{Code, Machine};
use crate::diagnostics::{Place, Result};
use crate::lir::{Data, ItemId, Program};
use crate::target::{Format, Isa};
use symbols::{Content, Defined, Symbols};

/// `debug` is the path of `source`, if the object is to have line tables.
pub(crate) fn build<'s>(
    machine: &Machine,
    program: &Program,
    codes: SecondaryMap<ItemId, Option<Code>>,
    source: &'s [u8],
    debug: Option<&str>,
) -> Result<Image<'s>> {
    let mut object = empty_object(machine);
    let symbols = Symbols::declare(&mut object, machine, program, &codes)?;
    let far = far::far_symbols(&symbols);
    let all_is_near = far.is_empty();
    // Elsewhere the GOT reaches all.
    let has_far_sections = (machine.target.isa, machine.target.format) == (Isa::X86_64, Format::Elf);
    let far = if has_far_sections { far } else { Default::default() };
    let (data_bytes, functions, plans, pointer_sections) = Default::default();
    let mut writer =
        Writer { machine, object, symbols: &symbols, far, all_is_near, data_bytes, functions, plans, pointer_sections };
    for &Defined { symbol, content, place } in &symbols.defined {
        match content {
            Content::Code(code) => writer.add_function(symbol, code, place)?,
            Content::Stub(bytes) => _ = writer.add_code(symbol, bytes, 4),
            Content::Data(data) => writer.add_data(symbol, data, place, source)?,
        }
    }
    writer.add_unwind_tables()?;
    if let Some(path) = debug {
        writer.add_line_tables(path, source)?;
    }
    Ok(Image::new(writer.object, writer.plans, source))
}

fn empty_object(machine: &Machine) -> Object<'static> {
    let target = &machine.target;
    let format = match target.format {
        Format::Elf => BinaryFormat::Elf,
        Format::MachO => BinaryFormat::MachO,
        Format::Coff => BinaryFormat::Coff,
    };
    let architecture = match target.isa {
        Isa::X86_64 => Architecture::X86_64,
        Isa::Aarch64 => Architecture::Aarch64,
        Isa::Riscv64 => Architecture::Riscv64,
        Isa::S390x => Architecture::S390x,
    };
    let mut object =
        Object::new(format, architecture, if target.is_big_endian() { Endianness::Big } else { Endianness::Little });
    if target.isa == Isa::Riscv64 {
        let e_flags = elf::EF_RISCV_FLOAT_ABI_DOUBLE | elf::EF_RISCV_RVC;
        object.flags = FileFlags::Elf { os_abi: elf::ELFOSABI_NONE, abi_version: 0, e_flags };
    }
    if target.format == Format::Elf {
        // Without it, the linker makes the stack executable.
        object.add_section(Vec::new(), b".note.GNU-stack".to_vec(), SectionKind::Other);
    }
    if target.format == Format::MachO {
        let [major, minor, patch] = machine.oldest_macos();
        let mut version = MachOBuildVersion::default();
        (version.platform, version.minos) = (macho::PLATFORM_MACOS, u32::from_be_bytes([0, major, minor, patch]));
        object.set_macho_build_version(version);
        object.set_subsections_via_symbols();
    }
    object
}

/// Constant zeros are protected like any constant, unless that would make the file large.
fn section_for(data: &Data, source: &[u8]) -> StandardSection {
    const PAGE: u64 = 4096;
    match (data.constant, data.pointers.is_empty()) {
        _ if (!data.constant || data.bytes > PAGE) && data.is_zero(source) => StandardSection::UninitializedData,
        (true, true) => StandardSection::ReadOnlyData,
        (true, false) => StandardSection::ReadOnlyDataWithRel,
        (false, _) => StandardSection::Data,
    }
}

struct Writer<'p> {
    machine: &'p Machine,
    object: Object<'static>,
    symbols: &'p Symbols<'p>,
    far: far::Far,
    all_is_near: bool,
    /// How much of the format's capacity is taken.
    data_bytes: u64,
    functions: Vec<Placed<'p>>,
    plans: FxHashMap<SectionId, image::Plan>,
    pointer_sections: FxHashMap<&'static str, SectionId>,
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
    fn add_function(&mut self, symbol: SymbolId, code: &'p Code, place: Option<Place>) -> Result<()> {
        let start = self.add_code(symbol, &code.bytes, code.align);
        self.functions.push(Placed { symbol, start, code, place });
        code.relocations.iter().try_for_each(|relocation| self.relocate_code(start, relocation))
    }

    fn add_code(&mut self, symbol: SymbolId, bytes: &[u8], align: u64) -> Position {
        let section = self.section(symbol, StandardSection::Text);
        Position { section, offset: self.object.add_symbol_data(symbol, section, bytes, align) }
    }

    fn add_data(&mut self, symbol: SymbolId, data: &Arc<Data>, place: Option<Place>, source: &[u8]) -> Result<()> {
        let (kind, align) = (section_for(data, source), data.align.max(self.machine.isa().symbol_alignment()));
        self.make_room(data, kind, place)?;
        // Even an empty global has an address of its own.
        let bytes = data.bytes.max(1);
        if data.pointers.is_empty() {
            let section = self.section(symbol, kind);
            let offset = match kind {
                StandardSection::UninitializedData => self.object.append_section_bss(section, bytes, align),
                _ => self.plans.entry(section).or_default().append(data, bytes, align),
            };
            self.object.set_symbol_data(symbol, section, offset, bytes);
            return Ok(());
        }
        let section = self.section_with_pointers(symbol, kind);
        let start =
            Position { section, offset: self.object.add_symbol_data(symbol, section, &data.contents(source), align) };
        data.pointers.iter().try_for_each(|pointer| self.relocate_pointer(start, pointer))
    }

    /// Relocations may write into such a section, so it cannot be one that has a `Plan`.
    fn section_with_pointers(&mut self, symbol: SymbolId, kind: StandardSection) -> SectionId {
        let (name, contents) = match (self.machine.target.format, kind) {
            (Format::MachO, StandardSection::Data) => ("__data_rel", SectionKind::Data),
            (Format::Coff, StandardSection::Data) => (".data$rel", SectionKind::Data),
            (Format::Coff, _) => (".rdata$rel", SectionKind::ReadOnlyData),
            _ => return self.section(symbol, kind),
        };
        let segment = self.object.segment_name(StandardSegment::Data).to_vec();
        *self.pointer_sections.entry(name).or_insert_with(|| self.object.add_section(segment, name.into(), contents))
    }

    /// In ELF each symbol gets a section, so that the linker can drop it. Mach-O's does so by symbol.
    fn section(&mut self, symbol: SymbolId, kind: StandardSection) -> SectionId {
        if self.machine.target.format != Format::Elf {
            return self.object.section_id(kind);
        }
        // The linker gives a meaning to some dotted names, such as `.data.rel.ro`.
        let name: Vec<_> =
            self.object.symbol(symbol).name.iter().map(|&byte| if byte == b'.' { b'_' } else { byte }).collect();
        if self.far.contains_key(&symbol) {
            self.far_section(kind, &name)
        } else {
            self.object.add_subsection(kind, &name)
        }
    }
}
