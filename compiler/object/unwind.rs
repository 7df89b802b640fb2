//! The tables that let debuggers, profilers and exceptions pass through our frames.

use cranelift_codegen::gimli::write::{EhFrame, FrameTable, RelocationTarget};
use cranelift_codegen::gimli::{DW_EH_PE_absptr, DW_EH_PE_pcrel, DW_EH_PE_sdata4, DwEhPe};
use cranelift_codegen::isa::unwind::UnwindInfo;
use object::write::{self, StandardSection};
use object::{RelocationKind, SectionKind};

use super::dwarf::function_address;
use super::windows_unwind::unwind_info;
use super::{Position, Writer, plain};
use crate::diagnostics::{Fault, Result};
use crate::target::Format;

impl Writer<'_> {
    pub(super) fn add_unwind_tables(&mut self) -> Result<()> {
        match self.machine.target.format {
            _ if self.functions.is_empty() => Ok(()),
            Format::Coff => self.add_pdata(),
            Format::Elf | Format::MachO => self.add_eh_frame(),
        }
    }

    /// Addresses are relative, so that the table needs no relocation when it is loaded.
    fn add_eh_frame(&mut self) -> Result<()> {
        let is_macho = self.machine.target.format == Format::MachO;
        let mut common = self.machine.isa().create_systemv_cie().ok_or_else(|| Fault::internal("no unwind rules"))?;
        common.fde_address_encoding =
            DwEhPe(DW_EH_PE_pcrel.0 | if is_macho { DW_EH_PE_absptr.0 } else { DW_EH_PE_sdata4.0 });
        let mut table = FrameTable::default();
        let common = table.add_cie(common);
        for (number, function) in self.functions.iter().enumerate() {
            if let Some(UnwindInfo::SystemV(rules)) = &function.code.unwind {
                table.add_fde(common, rules.to_fde(function_address(number)));
            }
        }
        let mut written = EhFrame(self.dwarf_section());
        table.write_eh_frame(&mut written).map_err(Fault::internal)?;
        let start = Position { section: self.object.section_id(StandardSection::EhFrame), offset: 0 };
        self.object.set_section_data(start.section, written.0.bytes.take(), 8);
        let origin = is_macho.then(|| self.label(start));
        for relocation in written.0.relocations {
            let RelocationTarget::Symbol(function) = relocation.target else { continue };
            let offset = relocation.offset as u64;
            if origin.is_none() {
                self.relocate_to(
                    start.plus(offset),
                    plain(RelocationKind::Relative, 32),
                    self.functions[function].start,
                )?;
                continue;
            }
            // Mach-O spells a relative address in data as the difference of two symbols.
            let (symbol, flags) = (self.functions[function].symbol, plain(RelocationKind::Absolute, 64));
            let difference = write::Relocation { offset, symbol, addend: -(offset as i64), flags };
            self.object.add_relocation_with_subtractor(start.section, difference, origin).map_err(Fault::internal)?;
        }
        Ok(())
    }

    /// For each function, `.pdata` has its start, its end and where its rules lie in `.xdata`.
    fn add_pdata(&mut self) -> Result<()> {
        let [pdata, xdata] = [".pdata", ".xdata"]
            .map(|name| self.object.add_section(Vec::new(), name.into(), SectionKind::ReadOnlyData));
        for number in 0..self.functions.len() {
            let (start, code) = (self.functions[number].start, self.functions[number].code);
            let Some(UnwindInfo::WindowsX64(rules)) = &code.unwind else { continue };
            let bytes = unwind_info(rules)?;
            let rules = Position { section: xdata, offset: self.object.append_section_data(xdata, &bytes, 4) };
            for target in [start, start.plus(code.bytes.len() as u64), rules] {
                let field = Position { section: pdata, offset: self.object.append_section_data(pdata, &[0; 4], 4) };
                self.relocate_to(field, plain(RelocationKind::ImageOffset, 32), target)?;
            }
        }
        Ok(())
    }
}
