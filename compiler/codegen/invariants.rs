//! Live-range splitting: gives an innermost loop values of its own, copied just in front of it and just after it.
//!
//! Cranelift 0.135's allocator, regalloc2, splits a live range at its uses, not at a loop's edges. A value that came
//! in a fixed register, or lives across a call or another loop, would be moved or spilled in each iteration.
//! This file can go once it splits around loops.

use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::{self as clif, InstBuilder, Opcode, types};
use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Emitter;
use crate::lir::{Stmt, Value};
use crate::target::Isa;

/// An innermost loop, while it is being built.
pub(super) struct HotLoop {
    /// The block that enters it.
    pub preheader: clif::Block,
    /// Values with lower numbers were made before the last call or loop in front of it.
    settled: usize,
    /// The number of its first parameter.
    pub start: usize,
    /// What it reads that is needed after it too.
    live_out: FxHashSet<Value>,
    copies: FxHashMap<clif::Value, clif::Value>,
    /// How many float and vector constants have been made in front of it.
    pub constants: usize,
}

impl Emitter<'_> {
    /// Starts the loop `stmt` at `header`, with the first carried values `args`.
    pub(super) fn enter_hot_loop(&mut self, stmt: &Stmt, header: clif::Block, args: &[Value]) {
        let first = self.at.func.dfg.block_params(header).first();
        let start = first.map_or(self.at.func.dfg.num_values(), |param| param.index());
        let preheader = self.current_block();
        let settled = self.settled.min(start);
        let live_out = self.uses.live_out(self.values, stmt);

        let args = self.get_all(args);
        let own = |value: clif::Value| if value.index() < settled { self.copy(value) } else { value };
        let args: Vec<_> = args.into_iter().map(own).map(Into::into).collect();
        self.at.ins().jump(header, &args);
        self.hot = Some(HotLoop { preheader, settled, start, live_out, copies: FxHashMap::default(), constants: 0 });
    }

    pub(super) fn leave_hot_loop(&mut self, stmt: &Stmt) {
        for &result in &stmt.results {
            self.emitted[result] = self.copy(self.emitted[result].unwrap()).into();
        }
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

    /// `value`, which is what was emitted for `source`, or the loop's copy of it.
    pub(super) fn available_in_loop(&mut self, source: Value, value: clif::Value) -> clif::Value {
        let is_shared =
            |hot: &&HotLoop| value.index() < if hot.live_out.contains(&source) { hot.start } else { hot.settled };
        let Some(hot) = self.hot.as_ref().filter(is_shared) else { return value };
        if let Some(&copy) = hot.copies.get(&value) {
            return copy;
        }
        let copy = self.in_block(hot.preheader, |emitter| emitter.copy(value));
        self.hot.iter_mut().for_each(|hot| _ = hot.copies.insert(value, copy));
        copy
    }

    /// Cranelift 0.135 has no instruction for a copy, and would see through a sum with zero, so this is `value | value`.
    fn copy(&mut self, value: clif::Value) -> clif::Value {
        use Opcode::{Fcmp, Icmp, SwidenHigh, SwidenLow, UwidenHigh, UwidenLow};
        let dfg = &self.at.func.dfg;
        let ty = self.type_of(value);
        let opcode = dfg.value_def(value).inst().map(|inst| dfg.insts[inst].opcode());
        let merges_with_use = matches!(opcode, Some(Fcmp | Icmp | SwidenHigh | SwidenLow | UwidenHigh | UwidenLow));
        let isa = self.machine.target.isa;
        let or_is_one_instruction = isa == Isa::X86_64 || ty.is_int() || isa == Isa::Aarch64 && ty.is_vector();
        if merges_with_use || ty == types::I128 || !or_is_one_instruction {
            value
        } else {
            self.at.ins().bor(value, value)
        }
    }
}
