//! Saves riscv64's register `fs1`, which a callee must preserve and Cranelift 0.135 does not.
//!
//! Cranelift takes it to be lost in any call, so nothing is in it before a function's first call
//! or after its last.

use cranelift_codegen::CompiledCode;
use cranelift_codegen::ir::{self as clif, InstBuilder, StackSlotData, StackSlotKind, types};
use cranelift_codegen::isa::unwind::UnwindInst;
use regalloc2::{Allocation, Edit, PReg, RegClass};

use super::{Emitter, Machine, stubs};
use crate::diagnostics::{Fault, Result};
use crate::target::Isa;

const FS1: PReg = PReg::new(9, RegClass::Float);

/// Whether the function that was compiled last has to be compiled again, to save the register.
pub(super) fn is_overwritten(machine: &Machine, allocator: &regalloc2::Ctx) -> bool {
    let (fs1, output) = (Allocation::reg(FS1), &allocator.output);
    machine.target.isa == Isa::Riscv64
        && (output.allocs.contains(&fs1) || output.edits.iter().any(|(_, Edit::Move { to, .. })| *to == fs1))
}

pub(super) fn reserve_slot(function: &mut clif::Function) -> clif::StackSlot {
    function.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 8, 3))
}

/// Tells unwinders that the register is in `slot` once the function's first call has returned.
pub(super) fn add_unwind_rule(compiled: &mut CompiledCode, slot: clif::StackSlot) -> Result<()> {
    let buffer = &mut compiled.buffer;
    let clobber_bytes = buffer.unwind_info.iter().find_map(|(_, rule)| match rule {
        UnwindInst::DefineNewFrame { offset_downward_to_clobbers, .. } => Some(*offset_downward_to_clobbers),
        _ => None,
    });
    let saved_at = buffer.call_sites().next().map(|call| call.ret_addr);
    let (Some(clobber_bytes), Some(saved_at), Some(frame)) = (clobber_bytes, saved_at, buffer.frame_layout()) else {
        return Err(Fault::internal("`fs1` is saved without a frame"));
    };
    // The slot lies below the other saved registers, from which the offset counts. Cranelift reads it as signed.
    let clobber_offset = frame.stackslots[slot].offset.wrapping_sub(frame.frame_to_fp_offset - clobber_bytes);
    buffer.unwind_info.push((saved_at, UnwindInst::SaveReg { clobber_offset, reg: FS1.into() }));
    Ok(())
}

impl Emitter<'_> {
    pub(super) fn save_fs1(&mut self, slot: clif::StackSlot) {
        let address = self.at.ins().stack_addr(types::I64, slot, 0);
        self.call_stub(stubs::store_fs1(), &[address], None);
    }

    pub(super) fn restore_fs1(&mut self, slot: clif::StackSlot) {
        let address = self.at.ins().stack_addr(types::I64, slot, 0);
        self.call_stub(stubs::load_fs1(), &[address], None);
    }
}
