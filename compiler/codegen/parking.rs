//! Keeps values that live very long on the stack, and loads them again near each use.
//!
//! Register allocation takes time for each pair of a value and a block that it is live in. With a
//! buffer for each loop nest, all freed at the end, that is quadratic in the function's size.

use cranelift_codegen::ir::{self as clif, InstBuilder, StackSlotData, StackSlotKind, types};
use cranelift_entity::{EntitySet, SecondaryMap};

use super::Emitter;
use crate::lir::{Block, Function, Value, ValueTable};

/// A function with no more blocks is left to the register allocator, which does better.
const FEW_BLOCKS: u32 = 256;

/// How many blocks a value may stay live across.
const REACH: u32 = 48;

#[derive(Clone, Copy)]
pub(super) struct Parked {
    pub slot: clif::StackSlot,
    /// The `before_loop` at its definition. It cannot be loaded there, as it is not yet stored.
    pub before_loop: Option<clif::Block>,
}

impl Emitter<'_> {
    /// Stores those of the `defined` values that are long-lived.
    pub(super) fn park(&mut self, defined: &[Value]) {
        for &value in defined {
            // Addresses are made again anyway, and have no instruction yet.
            let Some(emitted) = self.emitted[value].expand().filter(|_| self.long_lived.contains(value)) else {
                continue;
            };
            let bytes = self.type_of(emitted).bytes();
            let slot = self.at.func.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, bytes, 3));
            self.at.ins().stack_store(types::I64, emitted, slot, 0);
            self.made_in[value] = self.current_block().into();
            self.parked.insert(value, Parked { slot, before_loop: self.before_loop });
        }
    }
}

pub(super) fn long_lived(function: &Function) -> EntitySet<Value> {
    let mut blocks = 0;
    function.body.walk(&mut |stmt| blocks += stmt.blocks.len() as u32);
    let mut lives = Lives { values: &function.values, now: 0, born: SecondaryMap::new(), long: EntitySet::new() };
    if blocks > FEW_BLOCKS {
        lives.block(&function.body);
    }
    lives.long
}

/// Time is counted in blocks.
struct Lives<'f> {
    values: &'f ValueTable,
    now: u32,
    born: SecondaryMap<Value, u32>,
    long: EntitySet<Value>,
}

impl Lives<'_> {
    fn block(&mut self, block: &Block) {
        self.now += 1;
        self.define(&block.params);
        for stmt in &block.stmts {
            stmt.each_operand(self.values, |value| self.read(value));
            stmt.blocks.iter().for_each(|inner| self.block(inner));
            self.define(&stmt.results);
        }
        block.yields.iter().for_each(|&value| self.read(value));
    }

    fn define(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.born[value] = self.now);
    }

    fn read(&mut self, value: Value) {
        if self.now - self.born[value] > REACH {
            self.long.insert(value);
        }
    }
}
