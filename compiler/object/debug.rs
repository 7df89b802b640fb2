//! DWARF for `-g`: each function's name and extent, and the source line of each instruction.

use cranelift_codegen::gimli::write::{
    AttributeValue, DwarfUnit, FileId, LineProgram, LineString, Range, RangeList, RelocationTarget, Sections,
};
use cranelift_codegen::gimli::{self, Encoding, LineEncoding};
use object::write::StandardSegment;
use object::{RelocationKind, SectionKind};
use rustc_hash::FxHashMap;

use super::dwarf::{Section, function_address};
use super::{Position, Writer, plain};
use crate::diagnostics::{Fault, Lines, Place, Result};
use crate::target::Format;

const ENCODING: Encoding = Encoding { format: gimli::Format::Dwarf32, version: 4, address_size: 8 };

impl Writer<'_> {
    /// The path stays as it was given, so that the object does not depend on where it was built.
    pub(super) fn add_line_tables(&mut self, path: &str, source: &[u8]) -> Result<()> {
        let path = if path.is_empty() { "-".into() } else { path.replace('\0', "_") };
        let text = |text: &str| LineString::String(text.into());
        let mut dwarf = DwarfUnit::new(ENCODING);
        let mut program = LineProgram::new(ENCODING, LineEncoding::default(), text("."), None, text(&path), None);
        let file = program.add_file(text(&path), program.default_directory(), None);
        dwarf.unit.line_program = program;
        let lines = Lines::new(source);
        let in_source =
            self.functions.iter().enumerate().filter_map(|(number, function)| Some((number, function.place?)));
        let ranges: Vec<_> =
            in_source.map(|(number, place)| self.describe(&mut dwarf, file, &lines, number, place)).collect();
        if ranges.is_empty() {
            return Ok(());
        }
        let ranges = dwarf.unit.ranges.add(RangeList(ranges));
        let root = dwarf.unit.get_mut(dwarf.unit.root());
        root.set(gimli::DW_AT_producer, AttributeValue::String("memrefc".into()));
        // MLIR has no code of its own, and debuggers can do most with C.
        root.set(gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_C));
        root.set(gimli::DW_AT_name, AttributeValue::String(path.into()));
        root.set(gimli::DW_AT_comp_dir, AttributeValue::String(".".into()));
        root.set(gimli::DW_AT_low_pc, AttributeValue::Address(gimli::write::Address::Constant(0)));
        root.set(gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
        let mut sections = Sections::new(self.dwarf_section());
        dwarf.write(&mut sections).map_err(Fault::internal)?;
        self.add_debug_sections(&sections)
    }

    fn describe(&self, dwarf: &mut DwarfUnit, file: FileId, lines: &Lines<'_>, number: usize, place: Place) -> Range {
        let function = &self.functions[number];
        let (begin, length) = (function_address(number), function.code.bytes.len() as u64);
        let program = &mut dwarf.unit.line_program;
        program.begin_sequence(Some(begin));
        for (at, &(offset, place)) in [(0, place)].iter().chain(&function.code.places).enumerate() {
            let ((line, column), row) = (lines.locate(place), program.row());
            (row.address_offset, row.file, row.line, row.column) = (offset.into(), file, line.into(), column.into());
            row.prologue_end = at == 1;
            program.generate_row();
        }
        program.end_sequence(length);

        let symbol = self.object.symbol(function.symbol);
        let prefix = usize::from(self.object.mangling().global_prefix().is_some());
        let entry = dwarf.unit.add(dwarf.unit.root(), gimli::DW_TAG_subprogram);
        let entry = dwarf.unit.get_mut(entry);
        entry.set(gimli::DW_AT_name, AttributeValue::String(symbol.name[prefix..].into()));
        entry.set(gimli::DW_AT_external, AttributeValue::Flag(!symbol.is_local()));
        entry.set(gimli::DW_AT_decl_file, AttributeValue::FileIndex(Some(file)));
        entry.set(gimli::DW_AT_decl_line, AttributeValue::Udata(lines.locate(place).0.into()));
        entry.set(gimli::DW_AT_low_pc, AttributeValue::Address(begin));
        entry.set(gimli::DW_AT_high_pc, AttributeValue::Udata(length));
        Range::StartLength { begin, length }
    }

    fn add_debug_sections(&mut self, sections: &Sections<Section>) -> Result<()> {
        let format = self.machine.target.format;
        let mut starts = FxHashMap::default();
        sections.for_each(|id, written| {
            if !written.bytes.slice().is_empty() {
                let name = if format == Format::MachO { id.name().replace('.', "__") } else { id.name().into() };
                let segment = self.object.segment_name(StandardSegment::Debug).to_vec();
                let section = self.object.add_section(segment, name.into(), SectionKind::Debug);
                self.object.set_section_data(section, written.bytes.slice().to_vec(), 1);
                starts.insert(id, Position { section, offset: 0 });
            }
            Ok::<_, Fault>(())
        })?;
        sections.for_each(|id, written| {
            written.relocations.iter().try_for_each(|relocation| {
                let at = starts[&id].plus(relocation.offset as u64);
                let (kind, target) = match (relocation.target, format) {
                    (RelocationTarget::Symbol(function), _) => {
                        (RelocationKind::Absolute, self.position_in(function, relocation.addend))
                    }
                    // Mach-O's debug sections stay in the object, so offsets in them are final.
                    (RelocationTarget::Section(_), Format::MachO) => {
                        let field = &mut self.object.section_mut(at.section).data_mut()[relocation.offset..][..4];
                        field.copy_from_slice(&(relocation.addend as u32).to_le_bytes());
                        return Ok(());
                    }
                    (RelocationTarget::Section(section), _) => {
                        let kind = if format == Format::Coff {
                            RelocationKind::SectionOffset
                        } else {
                            RelocationKind::Absolute
                        };
                        (kind, starts[&section].plus(relocation.addend as u64))
                    }
                };
                self.relocate_to(at, plain(kind, relocation.size * 8), target)
            })
        })
    }
}
