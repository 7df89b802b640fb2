//! The wide back end: kernels for AVX2 and AVX-512, whose vectors Cranelift does not have.
//!
//! It takes only what a kernel can hold: counted loops, branches, loads, stores and arithmetic, on scalars of up to
//! 64 bits. Cranelift compiles all else, and is the reference for the results.
//!
//! | Step | What |
//! |---|---|
//! | `legalize` | Cuts vectors into registers, and spells out the operations that have no instruction. |
//! | `select` | Picks instructions from the table in `opcodes`. |
//! | `registers` | Runs regalloc2. |
//! | `encode` | Lays out the blocks and the frame. iced encodes each instruction. |

mod encode;
mod expansions;
mod instructions;
mod legalize;
mod opcodes;
mod registers;
mod select;

use super::{CONTEXTS, Code, Listing};
use crate::diagnostics::{Fault, Result};
use crate::lir::Function;
use crate::lir::Level;
use crate::target::Format;

/// `function` is flat, and has only types that registers have.
pub(crate) fn compile(function: &Function, level: Level, format: Format, listing: Option<Listing>) -> Result<Code> {
    let function = legalize::legalize(function, level);
    if cfg!(debug_assertions) {
        function.verify().map_err(Fault::internal)?;
    }
    let mut selected = select::select(&function, level, format);
    instructions::eliminate_dead_code(&mut selected.blocks);
    let listed = registers::Listed::new(&selected.blocks, selected.values, selected.vector_bytes);
    CONTEXTS.with_borrow_mut(|(_, allocator)| {
        listed.allocate(level, format, allocator)?;
        let assembler = encode::Assembler::new(&selected, &listed, &allocator.output, level, listing.is_some());
        let mut code = assembler.assemble(format)?;
        if listing == Some(Listing::Clif) {
            code.listing = "; It does not go through Cranelift. `--emit asm` shows it.\n".into();
        }
        Ok(code)
    })
}
