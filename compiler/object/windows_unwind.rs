//! A function's `UNWIND_INFO`, as Microsoft's "x64 exception handling" lays it out.
//!
//! Cranelift 0.135's own (`isa/unwind/winx64.rs`) scales the offsets of integer registers by 16 instead of 8, loses
//! the offset of the frame pointer, and leaves out the area that the registers are saved in. Only the order of the
//! saves, and where each ends in the code, are taken from it.

use cranelift_codegen::isa::unwind::winx64::UnwindInfo;

use crate::codegen::SavedRegister;
use crate::diagnostics::{Fault, Result};

const PUSH_NONVOL: u8 = 0;
const ALLOC_LARGE: u8 = 1;
const ALLOC_SMALL: u8 = 2;
const SET_FPREG: u8 = 3;
const SAVE_NONVOL: u8 = 4;
const SAVE_XMM128: u8 = 8;

const VERSION: u8 = 1;
const RBP: u8 = 5;

/// Every function starts with `push rbp` and `mov rbp, rsp`, which end at these offsets.
pub(super) const AFTER_PUSH: u8 = 1;
pub(super) const AFTER_MOVE: u8 = 4;

pub(super) fn unwind_info(saves: &[SavedRegister]) -> Vec<u8> {
    let code = |end: u8, operation: u8, operand: u8| vec![end, operand << 4 | operation];
    let area = saves.first().map_or(0, |lowest| lowest.depth);
    let save_codes = saves.iter().map(|save| {
        let (operation, size) = if save.is_vector { (SAVE_XMM128, 16) } else { (SAVE_NONVOL, 8) };
        [code(save.end, operation, save.number), vec![(area - save.depth) / size, 0]].concat()
    });

    // Offsets count upwards from the frame's base, so the rules treat the area as allocated before `rbp` is set.
    let mut codes = vec![code(AFTER_PUSH, PUSH_NONVOL, RBP)];
    match area {
        0 => {}
        1..=128 => codes.push(code(AFTER_MOVE, ALLOC_SMALL, area / 8 - 1)),
        _ => codes.push([code(AFTER_MOVE, ALLOC_LARGE, 0), vec![area / 8, 0]].concat()),
    }
    codes.push(code(AFTER_MOVE, SET_FPREG, 0));
    codes.extend(save_codes);
    codes.reverse();
    let slots = codes.concat();

    let prologue = saves.last().map_or(AFTER_MOVE, |save| save.end);
    let mut info = vec![VERSION, prologue, (slots.len() / 2) as u8, (area / 16) << 4 | RBP];
    info.extend(slots);
    info.resize(info.len().next_multiple_of(4), 0);
    info
}

/// In the order of the code. Cranelift shows them only in their encoded form.
pub(super) fn saved_registers(rules: &UnwindInfo) -> Result<Vec<SavedRegister>> {
    let mut encoded = vec![0; rules.emit_size()];
    rules.emit(&mut encoded);
    let count = usize::from(encoded[2]);
    let mut slots = encoded[4..].as_chunks().0[..count].iter();
    let (mut registers, mut ends) = (Vec::new(), Vec::new());
    while let Some(&[end, what]) = slots.next() {
        match what & 0xf {
            PUSH_NONVOL | SET_FPREG => {}
            operation @ (SAVE_NONVOL | SAVE_XMM128) => {
                registers.push((what >> 4, operation == SAVE_XMM128));
                ends.push(end);
                slots.next();
            }
            operation => return Err(Fault::internal(format_args!("the unwind operation {operation}"))),
        }
    }
    let saves = SavedRegister::lay_out(registers.into_iter().rev()).into_iter().zip(ends.into_iter().rev());
    Ok(saves.map(|(save, end)| SavedRegister { end, ..save }).collect())
}
