//! Where gimli writes a section, and how that gets into the object.

use cranelift_codegen::gimli::RunTimeEndian;
use cranelift_codegen::gimli::write::{Address, EndianVec, RelocateWriter, Relocation};

use super::{Position, Writer};

#[derive(Clone)]
pub(super) struct Section {
    pub bytes: EndianVec<RunTimeEndian>,
    pub relocations: Vec<Relocation>,
}

impl RelocateWriter for Section {
    type Writer = EndianVec<RunTimeEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}

/// gimli's symbols are positions in `Writer::functions`.
pub(super) fn function_address(function: usize) -> Address {
    Address::Symbol { symbol: function, addend: 0 }
}

impl Writer<'_> {
    pub(super) fn dwarf_section(&self) -> Section {
        let endian = if self.machine.target.is_big_endian() { RunTimeEndian::Big } else { RunTimeEndian::Little };
        Section { bytes: EndianVec::new(endian), relocations: Vec::new() }
    }

    pub(super) fn position_in(&self, function: usize, offset: i64) -> Position {
        self.functions[function].start.plus(offset as u64)
    }
}
