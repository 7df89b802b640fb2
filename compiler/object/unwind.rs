//! The tables that let debuggers, profilers and exceptions pass through our frames.

use cranelift_codegen::gimli::write::{
    Address, CallFrameInstruction, EhFrame, FrameDescriptionEntry, FrameTable, RelocationTarget,
};
use cranelift_codegen::gimli::{DW_EH_PE_absptr, DW_EH_PE_pcrel, DW_EH_PE_sdata4, DwEhPe, Register, X86_64};
use cranelift_codegen::isa::unwind::UnwindInfo;
use object::write::{self, StandardSection};
use object::{RelocationKind, SectionKind};

use super::dwarf::function_address;
use super::windows_unwind::{AFTER_MOVE, AFTER_PUSH, saved_registers, unwind_info};
use super::{Position, Writer, plain};
use crate::codegen::{Code, SavedRegister, Unwind};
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
            let address = function_address(number);
            match &function.code.unwind {
                Some(Unwind::Cranelift(UnwindInfo::SystemV(rules))) => table.add_fde(common, rules.to_fde(address)),
                Some(Unwind::Frame(saved)) => table.add_fde(common, frame_rules(address, function.code, saved)),
                _ => {}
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
            let bytes = match &code.unwind {
                Some(Unwind::Cranelift(UnwindInfo::WindowsX64(rules))) => unwind_info(&saved_registers(rules)?),
                Some(Unwind::Frame(saved)) => unwind_info(saved),
                _ => continue,
            };
            let rules = Position { section: xdata, offset: self.object.append_section_data(xdata, &bytes, 4) };
            for target in [start, start.plus(code.bytes.len() as u64), rules] {
                let field = Position { section: pdata, offset: self.object.append_section_data(pdata, &[0; 4], 4) };
                self.relocate_to(field, plain(RelocationKind::ImageOffset, 32), target)?;
            }
        }
        Ok(())
    }
}

/// For `Unwind::Frame`. Under System V, no vector register is saved.
fn frame_rules(address: Address, code: &Code, saved: &[SavedRegister]) -> FrameDescriptionEntry {
    /// The return address and `rbp`.
    const FRAME_RECORD: i32 = 16;
    let mut rules = FrameDescriptionEntry::new(address, code.bytes.len() as u32);
    rules.add_instruction(AFTER_PUSH.into(), CallFrameInstruction::CfaOffset(FRAME_RECORD));
    rules.add_instruction(AFTER_PUSH.into(), CallFrameInstruction::Offset(X86_64::RBP, -FRAME_RECORD));
    rules.add_instruction(AFTER_MOVE.into(), CallFrameInstruction::CfaRegister(X86_64::RBP));
    for register in saved {
        // DWARF numbers `rbx` and `r12` to `r15` as the instructions do.
        let slot =
            CallFrameInstruction::Offset(Register(register.number.into()), -FRAME_RECORD - i32::from(register.depth));
        rules.add_instruction(register.end.into(), slot);
    }
    rules
}
