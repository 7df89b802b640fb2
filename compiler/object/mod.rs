//! Lays out code and data as an ELF, Mach-O or COFF object file.

mod debug;
mod dwarf;
mod far;
mod relocations;
mod symbols;
mod unwind;

use std::io;

use cranelift_entity::SecondaryMap;
use object::write::{MachOBuildVersion, Object, SectionId, StandardSection, SymbolId};
use object::{Architecture, BinaryFormat, Endianness, FileFlags, SectionKind, elf, macho};
use rayon::prelude::*;

use crate::codegen::{Code, Machine};
use crate::diagnostics::{Place, Result};
use crate::lir::{Data, ItemId, Program};
use crate::target::{Format, Isa};
use symbols::{Content, Symbols};

/// A finished object file.
pub(crate) struct Image(Object<'static>);

impl Image {
    pub fn write_to(&self, output: &mut dyn io::Write) -> io::Result<()> {
        let mut output = io::BufWriter::new(output);
        self.0.write_stream(&mut output).map_err(|error| match error.downcast::<io::Error>() {
            Ok(error) => *error,
            Err(error) => io::Error::other(error.to_string()),
        })?;
        io::Write::flush(&mut output)
    }
}

/// `debug` is the path of `source`, if the object is to have line tables.
pub(crate) fn build(
    machine: &Machine,
    program: &Program,
    codes: SecondaryMap<ItemId, Option<Code>>,
    source: &[u8],
    debug: Option<&str>,
) -> Result<Image> {
    let mut object = empty_object(machine);
    let symbols = Symbols::declare(&mut object, program, &codes)?;
    let far = far::far_symbols(&machine.target, &symbols);
    let mut writer = Writer { machine, object, symbols: &symbols, far, functions: Vec::new() };
    let contents = |(_, content): &(_, Content<'_>)| match content {
        Content::Data(data) if section_for(data, source) != StandardSection::UninitializedData => {
            Some(data.contents(source).into_owned())
        }
        _ => None,
    };
    let contents: Vec<_> = symbols.defined.par_iter().map(contents).collect();
    for (&(symbol, ref content), bytes) in symbols.defined.iter().zip(contents) {
        match content {
            Content::Code(code, place) => writer.add_function(symbol, code, *place)?,
            Content::Stub(bytes) => _ = writer.add_bytes(symbol, StandardSection::Text, bytes.to_vec(), 1),
            Content::Data(data) => writer.add_data(symbol, data, section_for(data, source), bytes)?,
        }
    }
    writer.add_unwind_tables()?;
    if let Some(path) = debug {
        writer.add_line_tables(path, source)?;
    }
    Ok(Image(writer.object))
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

impl<'p> Writer<'p> {
    fn add_function(&mut self, symbol: SymbolId, code: &'p Code, place: Option<Place>) -> Result<()> {
        let start = self.add_bytes(symbol, StandardSection::Text, code.bytes.clone(), code.align);
        self.functions.push(Placed { symbol, start, code, place });
        code.relocations.iter().try_for_each(|relocation| self.relocate_code(start, relocation))
    }

    fn add_data(&mut self, symbol: SymbolId, data: &Data, kind: StandardSection, bytes: Option<Vec<u8>>) -> Result<()> {
        let align = data.align.max(self.machine.isa().symbol_alignment());
        // Even an empty global has an address of its own.
        let Some(mut bytes) = bytes else {
            let section = self.section(symbol, kind);
            self.object.add_symbol_bss(symbol, section, data.bytes.max(1), align);
            return Ok(());
        };
        bytes.resize(bytes.len().max(1), 0);
        let start = self.add_bytes(symbol, kind, bytes, align);
        data.pointers.iter().try_for_each(|pointer| self.relocate_pointer(start, pointer))
    }

    fn add_bytes(&mut self, symbol: SymbolId, kind: StandardSection, bytes: Vec<u8>, align: u64) -> Position {
        let (section, size) = (self.section(symbol, kind), bytes.len() as u64);
        let offset = if self.object.section(section).data().is_empty() {
            self.object.set_section_data(section, bytes, align);
            0
        } else {
            self.object.append_section_data(section, &bytes, align)
        };
        self.object.set_symbol_data(symbol, section, offset, size);
        Position { section, offset }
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
