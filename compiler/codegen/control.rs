//! Statements, and the blocks and branches that structured control flow becomes.

use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{self as clif, BlockArg, InstBuilder, InstructionData, SourceLoc, TrapCode};
use smallvec::SmallVec;

use super::spills::is_short_and_innermost;
use super::{Emitter, clif_type};
use crate::diagnostics::Result;
use crate::lir::{Block, Exit, ForLoop, Kind, Op, Stmt, Value};
use crate::target::Isa;

/// A block to go to, and its arguments.
#[derive(Clone)]
struct Edge {
    to: clif::Block,
    args: SmallVec<[BlockArg; 8]>,
}

impl Emitter<'_> {
    pub(super) fn statements(&mut self, block: &Block) -> Result<()> {
        self.spill(&block.params);
        for stmt in &block.stmts {
            self.locate(stmt);
            self.statement(stmt)?;
            self.spill(&stmt.results);
            stmt.each_operand(self.values, |operand| self.uses.count_emitted(operand));
        }
        Ok(())
    }

    fn locate(&mut self, stmt: &Stmt) {
        self.at.set_srcloc(SourceLoc::new(stmt.place.0));
    }

    fn statement(&mut self, stmt: &Stmt) -> Result<()> {
        match &stmt.kind {
            Kind::Let => self.define(stmt.results[0]),
            Kind::Load(from) => self.load(stmt.results[0], from),
            Kind::Store(to) => self.store(stmt.args[0], to),
            Kind::Atomic(_, cell) | Kind::CompareSwap(cell) => self.atomic(stmt, cell)?,
            Kind::Call(callee, signature) => self.call_statement(stmt, callee.as_ref(), signature),
            Kind::Slot { bytes, align } => self.reserve_slot(stmt, *bytes, *align)?,
            Kind::Return => {
                self.give_back(&stmt.args);
                let unreachable = self.block_for(&[]);
                self.enter(unreachable);
            }
            Kind::For => self.for_loop(stmt)?,
            Kind::If { rare } => self.if_else(stmt, *rare)?,
            Kind::While => self.while_loop(stmt)?,
            Kind::Independent => {}
            Kind::Graph(exits) => self.graph(stmt, exits)?,
            Kind::MaskedLoad(_) | Kind::MaskedStore(_) | Kind::Prefetch(_) => unreachable!("`flatten` expands these"),
            Kind::Alloc { .. } | Kind::Free | Kind::Clear | Kind::Copy | Kind::Check(_) | Kind::Kernel(_) => {
                unreachable!("`flatten` makes calls of these")
            }
        }
        Ok(())
    }

    /// The test is at the bottom, so that an iteration takes one branch.
    fn for_loop(&mut self, stmt: &Stmt) -> Result<()> {
        let ForLoop { bounds, counter, inits, body, .. } = stmt.as_for().expect("the statement is a `For`");
        let [lower, upper, step] = bounds;
        let header = self.block_for(&body.params);
        let done = self.block_for(&stmt.results);
        if self.values.trips(bounds).is_none_or(|trips| trips == 0) {
            let [lower, upper] = [lower, upper].map(|bound| self.get(bound));
            let runs = self.at.ins().icmp(IntCC::SignedLessThan, lower, upper);
            let preheader = self.block_for(&[]);
            let skip = self.edge(done, inits);
            self.at.ins().brif(runs, preheader, &[], skip.to, &skip.args);
            self.enter(preheader);
        }
        self.enter_loop(stmt, header, &[&[lower], inits].concat());
        self.statements(body)?;
        self.locate(stmt);
        let mut carried = self.get_all(&body.yields);
        self.pass_on(&mut carried);
        let carried: SmallVec<[BlockArg; 8]> = carried.into_iter().map(BlockArg::from).collect();
        let [counter, step, upper] = [counter, step, upper].map(|value| self.get(value));
        let next = self.at.ins().iadd(counter, step);
        let again = self.at.ins().icmp(IntCC::SignedLessThan, next, upper);
        self.at.ins().brif(again, header, [next.into()].iter().chain(&carried), done, &carried);
        self.leave_loop(stmt, done);
        Ok(())
    }

    fn while_loop(&mut self, stmt: &Stmt) -> Result<()> {
        let [before, after] = &stmt.blocks[..] else { unreachable!("a `While` has two blocks") };
        let (&condition, passed) = before.yields.split_first().expect("the first block yields a condition");
        let [header, body, done] = [&before.params, &after.params, &stmt.results].map(|params| self.block_for(params));
        self.enter_loop(stmt, header, &stmt.args);
        self.statements(before)?;
        let edges = [body, done].map(|to| self.edge(to, passed));
        self.loop_test(condition, edges);
        self.enter(body);
        self.statements(after)?;
        self.jump(header, &after.yields);
        self.leave_loop(stmt, done);
        Ok(())
    }

    fn enter_loop(&mut self, stmt: &Stmt, header: clif::Block, args: &[Value]) {
        if !self.machine.has_fast_allocator() && is_short_and_innermost(stmt) {
            self.enter_hot_loop(stmt, header, args);
        } else {
            self.jump(header, args);
        }
        self.settle();
        self.enter(header);
    }

    fn leave_loop(&mut self, stmt: &Stmt, done: clif::Block) {
        self.settle();
        self.enter(done);
        if self.hot.take().is_some() {
            self.leave_hot_loop(stmt);
        }
    }

    fn if_else(&mut self, stmt: &Stmt, is_else_rare: bool) -> Result<()> {
        let done = self.block_for(&stmt.results);
        let [yes, no] = &stmt.blocks[..] else { unreachable!("an `If` has two blocks") };
        let edges = [yes, no].map(|arm| match arm.stmts.is_empty() {
            true => self.edge(done, &arm.yields),
            false => Edge { to: self.block_for(&[]), args: SmallVec::new() },
        });
        let [yes_start, no_start] = edges.each_ref().map(|edge| edge.to);
        self.branch(stmt.args[0], edges, false);
        self.arm(yes, yes_start, done)?;
        if is_else_rare {
            self.cold_arm(no, no_start, done)?;
        } else {
            self.arm(no, no_start, done)?;
        }
        self.enter(done);
        Ok(())
    }

    /// An empty one starts at `done`.
    fn arm(&mut self, arm: &Block, start: clif::Block, done: clif::Block) -> Result<()> {
        if start != done {
            self.enter(start);
            self.statements(arm)?;
            self.jump(done, &arm.yields);
        }
        Ok(())
    }

    /// It is no part of a hot loop around it, and its calls should cost the other arm nothing.
    fn cold_arm(&mut self, arm: &Block, start: clif::Block, done: clif::Block) -> Result<()> {
        let was_cold = std::mem::replace(&mut self.cold, true);
        let hot = self.hot.take();
        let settled = self.settled;
        self.arm(arm, start, done)?;
        self.cold = was_cold;
        self.hot = hot;
        self.settled = settled;
        Ok(())
    }

    fn graph(&mut self, stmt: &Stmt, exits: &[Exit]) -> Result<()> {
        let starts: Vec<_> = stmt.blocks.iter().map(|block| self.block_for(&block.params)).collect();
        let done = self.block_for(&stmt.results);
        self.jump(starts[0], &stmt.args);
        for ((block, &start), exit) in stmt.blocks.iter().zip(&starts).zip(exits) {
            self.enter(start);
            self.statements(block)?;
            match *exit {
                Exit::Jump(to) => self.jump(starts[to], &block.yields),
                Exit::Branch(yes, no) => {
                    let (&condition, args) = block.yields.split_first().expect("a branch has a condition");
                    let (yes_args, no_args) = args.split_at(stmt.blocks[yes].params.len());
                    let edges = [self.edge(starts[yes], yes_args), self.edge(starts[no], no_args)];
                    self.branch(condition, edges, yes < no);
                }
                Exit::Leave => self.jump(done, &block.yields),
                Exit::Unreachable => self.trap(),
            }
        }
        self.enter(done);
        Ok(())
    }

    /// Gives values new names, as the parameters of a new block.
    ///
    /// Cranelift 0.135 merges a load into the instruction that uses it only if all that is computed from the load has
    /// a single use (`ValueUseState::Multiple` spreads to operands). This can go once only the load's own uses count.
    pub(super) fn pass_on(&mut self, values: &mut [clif::Value]) {
        if values.is_empty() || self.machine.target.isa != Isa::X86_64 || self.machine.has_fast_allocator() {
            return;
        }
        let next = self.block_for(&[]);
        self.at.ins().jump(next, &values.iter().map(|&value| value.into()).collect::<SmallVec<[_; 8]>>());
        self.enter(next);
        for value in values {
            let ty = self.type_of(*value);
            *value = self.at.func.dfg.append_block_param(next, ty);
        }
    }

    /// A new block, whose parameters stand for `params`.
    pub(super) fn block_for(&mut self, params: &[Value]) -> clif::Block {
        let dfg = &mut self.at.func.dfg;
        let block = dfg.make_block();
        for &param in params {
            self.emitted[param] = dfg.append_block_param(block, clif_type(self.values.ty(param))).into();
        }
        block
    }

    pub(super) fn enter(&mut self, block: clif::Block) {
        self.at.func.layout.append_block(block);
        if self.cold {
            self.at.func.layout.set_cold(block);
        }
        self.at.goto_bottom(block);
    }

    pub(super) fn trap(&mut self) {
        self.at.ins().trap(TrapCode::unwrap_user(1));
    }

    fn edge(&mut self, to: clif::Block, args: &[Value]) -> Edge {
        Edge { to, args: args.iter().map(|&arg| self.get(arg).into()).collect() }
    }

    fn jump(&mut self, to: clif::Block, args: &[Value]) {
        let args = self.edge(to, args).args;
        self.at.ins().jump(to, &args);
    }

    /// A loop mostly goes on, so a branch for each comparison is well predicted, and shorter than combining them.
    fn loop_test(&mut self, condition: Value, [body, done]: [Edge; 2]) {
        let is_comparison = |value| matches!(self.values.applied(value), Some((Op::Cmp(_) | Op::FCmp(_), _)));
        match self.values.applied(condition) {
            Some((Op::And, &[first, second]))
                if self.hot.is_some() && is_comparison(first) && is_comparison(second) =>
            {
                let next = self.block_for(&[]);
                self.branch(first, [Edge { to: next, args: SmallVec::new() }, done.clone()], true);
                self.enter(next);
                self.branch(second, [body, done], true);
            }
            _ => self.branch(condition, [body, done], true),
        }
    }

    /// Cranelift 0.135 ignores our order of blocks, and puts a branch's second before its first.
    ///
    /// The order matters at `-O0` too, where register
    /// allocation takes time for each value in each block that lies between its definition and its use.
    fn branch(&mut self, condition: Value, [yes, no]: [Edge; 2], yes_follows: bool) {
        if let Some((Op::Xor, &[opposite, one])) = self.values.applied(condition)
            && self.values.bits(one) == Some(1)
        {
            return self.branch(opposite, [no, yes], !yes_follows);
        }
        let condition = self.get(condition);
        if yes_follows {
            let opposite = self.negated(condition);
            self.at.ins().brif(opposite, no.to, &no.args, yes.to, &yes.args);
        } else {
            self.at.ins().brif(condition, yes.to, &yes.args, no.to, &no.args);
        }
    }

    fn negated(&mut self, condition: clif::Value) -> clif::Value {
        let dfg = &self.at.func.dfg;
        match dfg.value_def(condition).inst().map(|inst| dfg.insts[inst]) {
            Some(InstructionData::IntCompare { cond, args: [a, b], .. }) => self.at.ins().icmp(cond.complement(), a, b),
            // Other targets may lack the unordered comparison.
            Some(InstructionData::FloatCompare { cond, args: [a, b], .. })
                if self.machine.target.isa == Isa::X86_64 =>
            {
                self.at.ins().fcmp(cond.complement(), a, b)
            }
            _ => {
                let zero = self.constant(self.type_of(condition), 0);
                self.at.ins().icmp(IntCC::Equal, condition, zero)
            }
        }
    }
}
