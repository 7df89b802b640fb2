//! Routines of a few instructions, for registers that Cranelift cannot name in a signature.

use crate::abi::{Group, REGISTER_BYTES};
use crate::lir::{Symbol, Type};
use crate::target::{Format, Target};

const X86_RETURN: u8 = 0xc3;
const RISCV_RETURN: u32 = 0x0000_8067;

/// A variadic callee on x86-64 expects `al` to bound the number of float registers in use.
pub(super) fn set_al_and_jump(callee_at: u32) -> Symbol {
    // mov al, 8; jmp [rsp + 8 + callee_at]
    Symbol::MachineCode([&[0xb0, 8, 0xff, 0xa4, 0x24][..], &(8 + callee_at).to_le_bytes()].concat().into())
}

pub(super) fn only_return() -> Symbol {
    Symbol::MachineCode([X86_RETURN].into())
}

pub(super) fn move_rdi_to_rax() -> Symbol {
    Symbol::MachineCode([0x48, 0x89, 0xf8, X86_RETURN].into())
}

pub(super) fn push_x87(target: &Target, ty: Type) -> Symbol {
    // movsd [rsp + spare], xmm0; fld [rsp + spare]
    let spare = spare_stack(target);
    Symbol::MachineCode([0xf2, 0x0f, 0x11, 0x44, 0x24, spare, x87_opcode(ty), 0x44, 0x24, spare, X86_RETURN].into())
}

pub(super) fn pop_x87(target: &Target, ty: Type) -> Symbol {
    // fstp [rsp + spare]; movsd xmm0, [rsp + spare]
    let spare = spare_stack(target);
    Symbol::MachineCode([x87_opcode(ty), 0x5c, 0x24, spare, 0xf2, 0x0f, 0x10, 0x44, 0x24, spare, X86_RETURN].into())
}

/// The offset of a word that a callee may use: in Windows' shadow space, or else in the red zone.
fn spare_stack(target: &Target) -> u8 {
    if target.format == Format::Coff { 8 } else { (-8i8).cast_unsigned() }
}

fn x87_opcode(ty: Type) -> u8 {
    if ty == Type::F32 { 0xd9 } else { 0xdd }
}

pub(super) fn store_fs1() -> Symbol {
    // fsd fs1, 0(a0)
    riscv([0x0095_3027])
}

pub(super) fn load_fs1() -> Symbol {
    // fld fs1, 0(a0)
    riscv([0x0005_3487])
}

/// From the memory at `a0`, which has `REGISTER_BYTES` for each register from `v0` on.
pub(super) fn load_groups(groups: &[Group]) -> Symbol {
    // vle8.v v0, (t1)
    move_groups(groups, 0x0203_0007)
}

pub(super) fn store_groups(groups: &[Group]) -> Symbol {
    // vse8.v v0, (t1)
    move_groups(groups, 0x0203_0027)
}

/// A group is filled from its start, so this holds for longer registers too.
fn move_groups(groups: &[Group], access: u32) -> Symbol {
    riscv(groups.iter().flat_map(|&Group { first, count }| {
        [
            // li t0, bytes; vsetvli zero, t0, e8, m<count>, ta, ma; addi t1, a0, offset
            0x0000_0293 | (count * REGISTER_BYTES) << 20,
            0x0c02_f057 | count.ilog2() << 20,
            0x0005_0313 | (first * REGISTER_BYTES) << 20,
            access | first << 7,
        ]
    }))
}

fn riscv(instructions: impl IntoIterator<Item = u32>) -> Symbol {
    Symbol::MachineCode(instructions.into_iter().chain([RISCV_RETURN]).flat_map(u32::to_le_bytes).collect())
}
