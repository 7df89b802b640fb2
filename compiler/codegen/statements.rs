//! Memory accesses and control flow.

use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as clif, AtomicRmwOp, BlockArg, InstBuilder, MemFlagsData, SourceLoc, TrapCode};
use smallvec::SmallVec;

use super::{Emitter, clif_type};
use crate::diagnostics::{Fault, Result};
use crate::lir::{Access, AtomicOp, Block, Exit, Kind, Op, Scalar, Stmt, Value};

/// Nothing is said of alignment, so no instruction that needs it is chosen.
pub(super) const MEMORY: MemFlagsData = MemFlagsData::new().with_notrap();

/// A block to go to, and its arguments.
struct Edge(clif::Block, SmallVec<[BlockArg; 8]>);

impl Emitter<'_> {
    pub(super) fn statements(&mut self, block: &Block) -> Result<()> {
        block.stmts.iter().try_for_each(|stmt| {
            self.locate(stmt);
            self.statement(stmt)
        })
    }

    fn locate(&mut self, stmt: &Stmt) {
        self.at.set_srcloc(SourceLoc::new(stmt.place.0));
    }

    fn statement(&mut self, stmt: &Stmt) -> Result<()> {
        match &stmt.kind {
            Kind::Let => self.define(stmt.results[0]),
            Kind::Load(from) => {
                let (ty, base) = (clif_type(self.values.ty(stmt.results[0])), self.get(from.base));
                self.emitted[stmt.results[0]] = self.at.ins().load(ty, MEMORY, base, from.offset).into();
            }
            Kind::Store(to) => {
                let (value, base) = (self.get(stmt.args[0]), self.get(to.base));
                self.at.ins().store(MEMORY, value, base, to.offset);
            }
            Kind::Atomic(_, cell) | Kind::CompareSwap(cell) => self.atomic(stmt, cell)?,
            Kind::Call(callee, signature) => self.call_statement(stmt, callee.as_ref(), signature),
            Kind::Slot { bytes, align } => self.reserve_slot(stmt, *bytes, *align)?,
            Kind::For => self.for_loop(stmt)?,
            Kind::If { rare } => self.choice(stmt, *rare)?,
            Kind::While => self.while_loop(stmt)?,
            Kind::Graph(exits) => self.graph(stmt, exits)?,
            Kind::Alloc { .. } | Kind::Free | Kind::Check(_) => unreachable!("`flatten` makes calls of these"),
        }
        Ok(())
    }

    fn atomic(&mut self, stmt: &Stmt, cell: &Access) -> Result<()> {
        let ty = self.values.ty(stmt.results[0]);
        if ty.scalar == Scalar::I128 {
            return Err(Fault::unsupported(stmt.place, "an atomic operation on more than 64 bits"));
        }
        let (base, args) = (self.get(cell.base), self.get_all(&stmt.args));
        let address = if cell.offset == 0 { base } else { self.at.ins().iadd_imm_s(base, i64::from(cell.offset)) };
        let old = match stmt.kind {
            Kind::Atomic(op, _) => self.at.ins().atomic_rmw(clif_type(ty), MEMORY, atomic_op(op), address, args[0]),
            _ => self.at.ins().atomic_cas(MEMORY, address, args[0], args[1]),
        };
        self.emitted[stmt.results[0]] = old.into();
        Ok(())
    }

    /// The test is at the bottom, so that an iteration takes one branch.
    fn for_loop(&mut self, stmt: &Stmt) -> Result<()> {
        let (body, [lower, upper, step]) = (&stmt.blocks[0], [stmt.args[0], stmt.args[1], stmt.args[2]]);
        let (top, done) = (self.block_for(&body.params), self.block_for(&stmt.results));
        if self.values.trips([lower, upper, step]).is_none_or(|trips| trips == 0) {
            let (lower, upper) = (self.get(lower), self.get(upper));
            let runs = self.at.ins().icmp(IntCC::SignedLessThan, lower, upper);
            let (entry, skip) = (self.block_for(&[]), self.edge(done, &stmt.args[3..]));
            self.at.ins().brif(runs, entry, &[], skip.0, &skip.1);
            self.enter(entry);
        }
        let outer = self.enter_loop(top, &[&[lower], &stmt.args[3..]].concat());
        self.statements(body)?;
        self.locate(stmt);
        let leave = self.edge(done, &body.yields);
        let [counter, step, upper] = [body.params[0], step, upper].map(|value| self.get(value));
        let next = self.at.ins().iadd(counter, step);
        let again = self.at.ins().icmp(IntCC::SignedLessThan, next, upper);
        self.at.ins().brif(again, top, [next.into()].iter().chain(&leave.1), done, &leave.1);
        self.before_loop = outer;
        self.enter(done);
        Ok(())
    }

    fn while_loop(&mut self, stmt: &Stmt) -> Result<()> {
        let (before, after) = (&stmt.blocks[0], &stmt.blocks[1]);
        let [top, body, done] = [&before.params, &after.params, &stmt.results].map(|params| self.block_for(params));
        let outer = self.enter_loop(top, &stmt.args);
        self.statements(before)?;
        let edges = [body, done].map(|to| self.edge(to, &before.yields[1..]));
        self.branch(before.yields[0], edges);
        self.enter(body);
        self.statements(after)?;
        self.jump(top, &after.yields);
        self.before_loop = outer;
        self.enter(done);
        Ok(())
    }

    /// Gives the `before_loop` of the loop around this one.
    fn enter_loop(&mut self, top: clif::Block, args: &[Value]) -> Option<clif::Block> {
        self.jump(top, args);
        let entry = self.current_block();
        self.enter(top);
        self.before_loop.replace(entry)
    }

    fn choice(&mut self, stmt: &Stmt, rare_else: bool) -> Result<()> {
        let done = self.block_for(&stmt.results);
        let edges = [&stmt.blocks[0], &stmt.blocks[1]].map(|arm| match arm.stmts.is_empty() {
            true => self.edge(done, &arm.yields),
            false => Edge(self.block_for(&[]), SmallVec::new()),
        });
        let starts = [edges[0].0, edges[1].0];
        self.branch(stmt.args[0], edges);
        for ((arm, start), rare) in stmt.blocks.iter().zip(starts).zip([false, rare_else]) {
            if start == done {
                continue;
            }
            let outer = (self.cold, self.before_loop);
            if rare {
                (self.cold, self.before_loop) = (true, None);
            }
            self.enter(start);
            self.statements(arm)?;
            self.jump(done, &arm.yields);
            (self.cold, self.before_loop) = outer;
        }
        self.enter(done);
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
                    let (first, second) = block.yields[1..].split_at(stmt.blocks[yes].params.len());
                    let edges = [self.edge(starts[yes], first), self.edge(starts[no], second)];
                    self.branch(block.yields[0], edges);
                }
                Exit::Leave => self.jump(done, &block.yields),
                Exit::Unreachable => self.trap(),
            }
        }
        self.enter(done);
        Ok(())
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
        Edge(to, args.iter().map(|&arg| self.get(arg).into()).collect())
    }

    fn jump(&mut self, to: clif::Block, args: &[Value]) {
        let Edge(_, args) = self.edge(to, args);
        self.at.ins().jump(to, &args);
    }

    fn branch(&mut self, condition: Value, [yes, no]: [Edge; 2]) {
        if let Some((Op::Xor, &[opposite, one])) = self.values.applied(condition)
            && self.values.bits(one) == Some(1)
        {
            return self.branch(opposite, [no, yes]);
        }
        let condition = self.get(condition);
        self.at.ins().brif(condition, yes.0, &yes.1, no.0, &no.1);
    }
}

fn atomic_op(op: AtomicOp) -> AtomicRmwOp {
    match op {
        AtomicOp::Swap => AtomicRmwOp::Xchg,
        AtomicOp::Add => AtomicRmwOp::Add,
        AtomicOp::And => AtomicRmwOp::And,
        AtomicOp::Or => AtomicRmwOp::Or,
        AtomicOp::Xor => AtomicRmwOp::Xor,
        AtomicOp::MinS => AtomicRmwOp::Smin,
        AtomicOp::MinU => AtomicRmwOp::Umin,
        AtomicOp::MaxS => AtomicRmwOp::Smax,
        AtomicOp::MaxU => AtomicRmwOp::Umax,
    }
}
