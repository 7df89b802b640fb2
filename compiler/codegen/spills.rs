//! Keeps values that live very long on the stack, and loads them again near each use.
//!
//! Register allocation takes time for each pair of a value and a block that it is live in. With a
//! buffer for each loop nest, all freed at the end, that is quadratic in the function's size.

use cranelift_codegen::ir::{self as clif, InstBuilder, StackSlotData, StackSlotKind, types};
use cranelift_entity::{EntitySet, SecondaryMap};

use super::Emitter;
use crate::lir::{Block, Function, Stmt, Value, ValueTable};

/// A function with no more blocks is left to the register allocator, which does better.
const FEW_BLOCKS: u32 = 256;

/// How many blocks a value may stay live across.
const REACH: u32 = 48;

#[derive(Clone, Copy)]
pub(super) struct Spilled {
    pub slot: clif::StackSlot,
    /// The preheader of the hot loop that defines it. It cannot be loaded there, as it is not yet stored.
    pub hot_loop: Option<clif::Block>,
}

impl Emitter<'_> {
    /// Stores those of the `defined` values that are long-lived.
    pub(super) fn spill(&mut self, defined: &[Value]) {
        for &value in defined {
            // Addresses are made again anyway, and have no instruction yet.
            let Some(emitted) = self.emitted[value].expand().filter(|_| self.long_lived.contains(value)) else {
                continue;
            };
            let bytes = self.type_of(emitted).bytes();
            let slot = self.at.func.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, bytes, 3));
            self.at.ins().stack_store(types::I64, emitted, slot, 0);
            self.made_in[value] = self.current_block().into();
            self.spilled.insert(value, Spilled { slot, hot_loop: self.hot.as_ref().map(|hot| hot.preheader) });
        }
    }
}

pub(super) fn long_lived(function: &Function) -> EntitySet<Value> {
    let (born, long) = Default::default();
    let mut lives = Lives { values: &function.values, now: 0, long_loop: 0, born, long };
    if has_more_blocks(&function.body.stmts, FEW_BLOCKS) {
        lives.block(&function.body);
    }
    lives.long
}

pub(super) fn is_short_and_innermost(stmt: &Stmt) -> bool {
    let mut inside = stmt.blocks.iter().flat_map(|block| &block.stmts);
    !is_long(stmt) && !inside.any(|inner| inner.any(&mut Stmt::may_repeat))
}

fn is_long(stmt: &Stmt) -> bool {
    has_more_blocks(std::slice::from_ref(stmt), REACH)
}

fn has_more_blocks(stmts: &[Stmt], limit: u32) -> bool {
    let mut blocks = 0;
    let mut passes_limit = |stmt: &Stmt| {
        blocks += stmt.blocks.len();
        blocks > limit as usize
    };
    stmts.iter().any(|stmt| stmt.any(&mut passes_limit))
}

/// Time is counted in blocks.
struct Lives<'f> {
    values: &'f ValueTable,
    now: u32,
    /// When the innermost long loop began. Whatever it reads from outside is live in all of it.
    long_loop: u32,
    born: SecondaryMap<Value, u32>,
    long: EntitySet<Value>,
}

impl Lives<'_> {
    fn block(&mut self, block: &Block) {
        self.now += 1;
        self.define(&block.params);
        for stmt in &block.stmts {
            stmt.each_operand(self.values, |value| self.read(value));
            let outer = self.long_loop;
            if stmt.may_repeat() && is_long(stmt) {
                self.long_loop = self.now;
            }
            stmt.blocks.iter().for_each(|inner| self.block(inner));
            self.long_loop = outer;
            self.define(&stmt.results);
        }
        block.yields.iter().for_each(|&value| self.read(value));
    }

    fn define(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.born[value] = self.now);
    }

    fn read(&mut self, value: Value) {
        if self.now - self.born[value] > REACH || self.born[value] <= self.long_loop {
            self.long.insert(value);
        }
    }
}
