//! Gives an innermost loop values of its own, made just in front of it.
//!
//! Cranelift's register allocator splits a value's life at its uses, not at a loop's edges. One that
//! came in a fixed register, or lives across a call, would be moved or loaded on every iteration.

use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::{self as clif, InstBuilder, Opcode, types};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::Emitter;
use crate::target::Isa;

/// An innermost loop, while it is being built.
pub(super) struct HotLoop {
    /// The block that enters it.
    pub entry: clif::Block,
    /// Values with lower numbers were made before the last call or loop in front of it.
    settled: usize,
    /// The number of its first parameter.
    pub start: usize,
    copies: FxHashMap<clif::Value, clif::Value>,
}

impl Emitter<'_> {
    pub(super) fn hot_loop(&self, entry: clif::Block, start: usize) -> HotLoop {
        HotLoop { entry, settled: self.settled.min(start), start, copies: FxHashMap::default() }
    }

    /// Notes that the values so far may have lost their registers.
    pub(super) fn settle(&mut self) {
        self.settled = self.at.func.dfg.num_values();
    }

    /// Builds at the end of `block`, which is the current one or one that already has its jump.
    pub(super) fn in_block<T>(&mut self, block: clif::Block, build: impl FnOnce(&mut Self) -> T) -> T {
        let here = self.current_block();
        if block != here {
            self.at.goto_last_inst(block);
        }
        let built = build(self);
        self.at.goto_bottom(here);
        built
    }

    /// `value`, or the loop's copy of it.
    pub(super) fn at_hand(&mut self, value: clif::Value) -> clif::Value {
        let Some(hot) = self.hot.as_ref().filter(|hot| value.index() < hot.settled) else { return value };
        if let Some(&copy) = hot.copies.get(&value) {
            return copy;
        }
        let copy = self.in_block(hot.entry, |emitter| emitter.copy(value));
        self.hot.iter_mut().for_each(|hot| _ = hot.copies.insert(value, copy));
        copy
    }

    /// Cranelift has no instruction for a copy, and would see through a sum with zero.
    fn copy(&mut self, value: clif::Value) -> clif::Value {
        use Opcode::{Fcmp, Icmp, SwidenHigh, SwidenLow, UwidenHigh, UwidenLow};
        let (dfg, ty) = (&self.at.func.dfg, self.type_of(value));
        let opcode = dfg.value_def(value).inst().map(|inst| dfg.insts[inst].opcode());
        let merges_with_use = matches!(opcode, Some(Fcmp | Icmp | SwidenHigh | SwidenLow | UwidenHigh | UwidenLow));
        let is_plain = self.machine.target.isa == Isa::X86_64 || ty.is_int();
        if merges_with_use || ty == types::I128 || !is_plain { value } else { self.at.ins().bor(value, value) }
    }
}
