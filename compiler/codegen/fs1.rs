//! Saves riscv64's register `fs1`, which a callee must preserve and Cranelift 0.135 does not.
//!
//! Cranelift takes it to be lost in any call, so nothing is in it before a function's first call
//! or after its last.

use cranelift_codegen::ir as clif;
use regalloc2::{Allocation, Edit, PReg, RegClass};

use super::{Emitter, Machine};
use crate::lir::{Signature, Symbol, Type};
use crate::target::Isa;

/// `fmv.x.d a0, fs1`
const READ: u32 = 0xe204_8553;
/// `fmv.d.x fs1, a0`
const WRITE: u32 = 0xf205_04d3;
const RETURN: u32 = 0x0000_8067;

/// Whether the function that was compiled last has to be compiled again, to save the register.
pub(super) fn is_overwritten(machine: &Machine, allocator: &regalloc2::Ctx) -> bool {
    let (fs1, output) = (Allocation::reg(PReg::new(9, RegClass::Float)), &allocator.output);
    machine.target.isa == Isa::Riscv64
        && (output.allocs.contains(&fs1) || output.edits.iter().any(|(_, Edit::Move { to, .. })| *to == fs1))
}

impl Emitter<'_> {
    pub(super) fn save_fs1(&mut self) -> clif::Value {
        self.call(Some(&routine(READ)), &Signature::new([], [Type::I64]), &[])[0]
    }

    pub(super) fn restore_fs1(&mut self, saved: clif::Value) {
        self.call(Some(&routine(WRITE)), &Signature::new([Type::I64], []), &[saved]);
    }
}

fn routine(instruction: u32) -> Symbol {
    Symbol::MachineCode([instruction, RETURN].map(u32::to_le_bytes).concat().into())
}
